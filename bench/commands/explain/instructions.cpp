// Which instructions changed. They are compared by mnemonic, since registers change with any edit.
#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "explain.hpp"

namespace friends4::bench {
namespace {

constexpr std::size_t most_lines = 5;
constexpr std::size_t most_instructions = 10;

// Returns each instruction that ran in the function's hottest lines, the hottest first.
std::vector<InstructionCount> disassemble(const CountProfile& profile,
                                          const std::string& function_key) {
  std::vector<CountedCode> lines;
  for (const auto& [key, code] : profile.by_key) {
    if (function_of(key) == function_key && !code.runs_by_address.empty()) lines.push_back(code);
  }
  std::ranges::sort(lines, std::greater(), [](const auto& line) { return line.counts.cost(); });
  lines.resize(std::min(lines.size(), most_lines));

  constexpr int longest_instruction = 16;  // In bytes.
  constexpr std::size_t most_characters = 44;
  std::vector<InstructionCount> instructions;
  for (const auto& [name, counts, binary, runs] : lines) {
    std::istringstream listing(support::output_of(
        {{"objdump", "--disassemble", "--demangle", "--no-show-raw-insn",
          fmt::format("--start-address={}", runs.begin()->first),
          fmt::format("--stop-address={}", runs.rbegin()->first + longest_instruction), binary}}));
    for (std::string text; std::getline(listing, text);) {  // Such as "  11a0:\tadd %eax,%ebx".
      const std::size_t after_address = text.find(":\t");
      const auto found = runs.find(std::strtoull(text.c_str(), nullptr, 16));
      if (after_address != std::string::npos && found != runs.end())
        instructions.push_back({text.substr(after_address + 2, most_characters), found->second});
    }
  }
  std::ranges::stable_sort(instructions, std::greater(), &InstructionCount::runs);
  return instructions;
}

double size_of(const InstructionChange& change) {
  return std::abs(change.after.runs - change.before.runs);
}

}  // namespace

std::vector<InstructionChange> changed_instructions(const ProfilePair& pair,
                                                    const std::string& function_key) {
  std::map<std::string, InstructionChange> by_mnemonic;
  const auto add_up = [&](const Profile& profile, InstructionCount InstructionChange::*side) {
    for (const auto& [text, runs] : disassemble(profile.counted, function_key)) {
      InstructionCount& sum = by_mnemonic[text.substr(0, text.find_first_of(" \t"))].*side;
      if (sum.example.empty()) sum.example = text;
      sum.runs += runs;
    }
  };
  add_up(pair.before, &InstructionChange::before);
  add_up(pair.after, &InstructionChange::after);

  std::vector<InstructionChange> changed;
  for (const auto& [mnemonic, change] : by_mnemonic) {
    // A change must exceed a quarter of the mnemonic's count, plus 0.2% of all instructions.
    const double least = 0.25 * change.after.runs + 0.002 * pair.after.counted.total.instructions;
    if (size_of(change) > least) changed.push_back(change);
  }
  std::ranges::stable_sort(changed, std::greater(), size_of);
  changed.resize(std::min(changed.size(), most_instructions));
  return changed;
}

}  // namespace friends4::bench
