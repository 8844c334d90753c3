// Which instructions changed. They are compared by mnemonic, since registers change with any edit.
#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "explain.hpp"

namespace friends4::bench {
namespace {

std::map<std::string, InstructionCount> in_hottest_lines(const Profile& profile,
                                                         const std::string& function) {
  std::vector<const Profile::Part*> lines;
  for (const auto& entry : profile.lines) {
    if (entry.second.function == function && !entry.second.executed.empty())
      lines.push_back(&entry.second);
  }
  std::ranges::sort(lines, std::greater(),
                    [](const Profile::Part* line) { return line->counts.cost(); });
  lines.resize(std::min<std::size_t>(lines.size(), 5));

  std::map<std::string, InstructionCount> by_mnemonic;
  std::map<std::string, double> hottest;
  for (const Profile::Part* line : lines) {
    constexpr int longest_instruction = 16;
    std::istringstream listing(support::output_of(
        {{"objdump", "--disassemble", "--demangle", "--no-show-raw-insn",
          fmt::format("--start-address={}", line->executed.begin()->first),
          fmt::format("--stop-address={}", line->executed.rbegin()->first + longest_instruction),
          line->object}}));
    for (std::string text; std::getline(listing, text);) {
      const std::size_t start = text.find(":\t");
      const auto found = line->executed.find(std::strtoull(text.c_str(), nullptr, 16));
      if (start == std::string::npos || found == line->executed.end()) continue;
      text.erase(0, start + 2);
      const std::string mnemonic = text.substr(0, text.find_first_of(" \t"));
      by_mnemonic[mnemonic].executed += found->second;
      if (found->second <= hottest[mnemonic]) continue;
      hottest[mnemonic] = found->second;
      by_mnemonic[mnemonic].example = fmt::format("{:.44}", text);
    }
  }
  return by_mnemonic;
}

}  // namespace

std::vector<std::pair<InstructionCount, InstructionCount>> changed_instructions(
    const ProfilePair& pair, const std::string& function) {
  auto before = in_hottest_lines(pair.before, function);
  auto after = in_hottest_lines(pair.after, function);
  for (const auto& entry : before) after[entry.first];
  const auto change = [](const auto& both) {
    return std::abs(both.second.executed - both.first.executed);
  };
  std::vector<std::pair<InstructionCount, InstructionCount>> changed;
  for (const auto& [mnemonic, count] : after) {
    const std::pair both(before[mnemonic], count);
    if (change(both) > 0.01 * count.executed + 0.0002 * pair.after.total.instructions)
      changed.push_back(both);
  }
  std::ranges::stable_sort(changed, std::greater(), change);
  changed.resize(std::min<std::size_t>(changed.size(), 10));
  return changed;
}

}  // namespace friends4::bench
