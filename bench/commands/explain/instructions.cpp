// Which instructions changed. They are compared by mnemonic, since registers change with any edit.
#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "explain.hpp"

namespace friends4::bench {
namespace {

constexpr std::size_t most_lines = 5;
constexpr std::size_t most_instructions = 10;

std::vector<const Profile::Part*> hottest_lines(const Profile& profile,
                                                const std::string& function) {
  std::vector<const Profile::Part*> lines;
  for (const auto& [key, line] : profile.lines) {
    if (key.starts_with(function + end_of_function_key) && !line.executed.empty())
      lines.push_back(&line);
  }
  std::ranges::sort(lines, std::greater(),
                    [](const Profile::Part* line) { return line->counts.cost(); });
  lines.resize(std::min(lines.size(), most_lines));
  return lines;
}

// Each instruction of the line that ran, with how often.
std::vector<InstructionCount> disassemble(const Profile::Part& line) {
  constexpr int longest_instruction = 16;
  std::istringstream listing(support::output_of(
      {{"objdump", "--disassemble", "--demangle", "--no-show-raw-insn",
        fmt::format("--start-address={}", line.executed.begin()->first),
        fmt::format("--stop-address={}", line.executed.rbegin()->first + longest_instruction),
        line.object}}));
  std::vector<InstructionCount> instructions;
  for (std::string text; std::getline(listing, text);) {
    const std::size_t after_address = text.find(":\t");
    const auto found = line.executed.find(std::strtoull(text.c_str(), nullptr, 16));
    if (after_address != std::string::npos && found != line.executed.end())
      instructions.push_back({text.substr(after_address + 2, 44), found->second});
  }
  return instructions;
}

// The example of each mnemonic is its hottest instruction.
std::map<std::string, InstructionCount> count_mnemonics(const Profile& profile,
                                                        const std::string& function) {
  std::vector<InstructionCount> instructions;
  for (const Profile::Part* line : hottest_lines(profile, function))
    std::ranges::move(disassemble(*line), std::back_inserter(instructions));
  std::ranges::stable_sort(instructions, std::greater(), &InstructionCount::executed);

  std::map<std::string, InstructionCount> by_mnemonic;
  for (const InstructionCount& each : instructions) {
    InstructionCount& sum = by_mnemonic[each.example.substr(0, each.example.find_first_of(" \t"))];
    if (sum.example.empty()) sum.example = each.example;
    sum.executed += each.executed;
  }
  return by_mnemonic;
}

double size_of(const InstructionChange& change) {
  return std::abs(change.after.executed - change.before.executed);
}

// It must show both beside its own count and beside the whole iteration.
bool is_worth_showing(const InstructionChange& change, double all_instructions) {
  constexpr double least_part_of_own = 0.25;
  constexpr double least_part_of_all = 0.002;
  return size_of(change) >
         least_part_of_own * change.after.executed + least_part_of_all * all_instructions;
}

}  // namespace

std::vector<InstructionChange> changed_instructions(const ProfilePair& pair,
                                                    const std::string& function) {
  std::map<std::string, InstructionChange> by_mnemonic;
  for (const auto& [mnemonic, count] : count_mnemonics(pair.before, function))
    by_mnemonic[mnemonic].before = count;
  for (const auto& [mnemonic, count] : count_mnemonics(pair.after, function))
    by_mnemonic[mnemonic].after = count;

  std::vector<InstructionChange> changed;
  for (const auto& [mnemonic, change] : by_mnemonic) {
    if (is_worth_showing(change, pair.after.total.instructions)) changed.push_back(change);
  }
  std::ranges::stable_sort(changed, std::greater(), size_of);
  changed.resize(std::min(changed.size(), most_instructions));
  return changed;
}

}  // namespace friends4::bench
