#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "bench/report/figures.hpp"
#include "core/support/report/table.hpp"
#include "report.hpp"

namespace friends4::bench {
namespace {

using support::list_in_words;

std::string choice_text(const Pick& pick) {
  return pick.tied.empty() ? pick.name
                           : fmt::format("{} (tied with {})", pick.name, list_in_words(pick.tied));
}

std::string size_text(const Group& group) {
  return fmt::format("{} ({})", group.size, counted(group.places.size(), "board"));
}

/// "For a and b at 8x8 (20 boards), ADVICE." Groups of one size and advice share a sentence.
std::vector<std::string> advice_by_group(const Ranking& ranking, auto advice_for) {
  using SizeAndAdvice = std::pair<std::string, std::string>;
  nlohmann::ordered_map<SizeAndAdvice, std::vector<std::string>> groups;
  for (const GroupRanking& each : ranking.groups) {
    const SizeAndAdvice key{size_text(each.group), advice_for(each.picks)};
    if (!key.second.empty()) groups[key].push_back(each.group.name);
  }
  std::vector<std::string> sentences;
  for (const auto& [key, names] : groups)
    sentences.push_back(
        fmt::format("For {} at {}, {}.", list_in_words(names), key.first, key.second));
  return sentences;
}

/// Empty if the pick by `criterion` is at least tied by the others too.
std::string other_picks(const Picks& picks, Criterion criterion) {
  const std::string& chosen = picks.at(criterion).name;
  std::vector<std::string> others;
  for (const auto& [other, pick] : picks) {
    if (pick.name != chosen && std::ranges::count(pick.tied, chosen) == 0)
      others.push_back(fmt::format("by {} it would be {}", criterion_names.at(other), pick.name));
  }
  return others.empty() ? "" : "the pick differs: " + list_in_words(others);
}

}  // namespace

std::string title_of(const Group& group) { return group.name + " at " + size_text(group); }

std::string standing_of(const Entry& entry, const Pick& pick) {
  if (entry.timing.name == pick.name) return "pick";
  return std::ranges::count(pick.tied, entry.timing.name) != 0 ? "tied" : "";
}

std::string speedup_text(const std::optional<double>& speedup) {
  if (!speedup) return "";
  return fmt::format("{:.{}f}x", *speedup, *speedup < 10 ? 2 : *speedup < 100 ? 1 : 0);
}

std::string amount_text(double amount) {
  std::size_t thousands = 0;
  for (; amount >= 999.5; amount /= 1000) ++thousands;
  constexpr std::array prefixes{"", "k", "M", "G", "T", "P", "E"};
  const bool with_tenths = amount < 9.95 && (thousands > 0 || amount != static_cast<int>(amount));
  return fmt::format("{:.{}f}{}", amount, with_tenths ? 1 : 0, prefixes.at(thousands));
}

std::vector<std::string> warnings_of(const Ranking& ranking) {
  std::vector<std::string> learnable;
  std::vector<std::string> without_tail;
  for (const GroupRanking& each : ranking.groups) {
    if (!each.group.from_file) continue;
    if (each.group.cells < 100'000) learnable.push_back(each.group.size);
    if (each.group.places.size() < 100) without_tail.push_back(each.group.size);
  }
  std::vector<std::string> warnings;
  const auto warn = [&](const std::vector<std::string>& sizes, std::string_view effect) {
    if (!sizes.empty())
      warnings.push_back(
          fmt::format("With so few boards {}: at {}.", effect, list_in_words(sizes)));
  };
  warn(learnable, "the CPU learns their branches, which flatters the mean of plain code");
  warn(without_tail, "p99 is just the slowest one, and a pick by it may change from run to run");
  return warnings;
}

std::vector<std::string> findings_of(const Report& report) {
  const auto picks = advice_by_group(report.ranking, [&](const Picks& each) {
    return "pick " + choice_text(each.at(report.criterion));
  });
  auto others = advice_by_group(
      report.ranking, [&](const Picks& each) { return other_picks(each, report.criterion); });
  if (others.empty()) others = {"Each pick holds by mean, by p99 and by memory."};
  std::vector<std::string> sentences = warnings_of(report.ranking);
  sentences.insert(sentences.end(), picks.begin(), picks.end());
  sentences.insert(sentences.end(), others.begin(), others.end());
  return sentences;
}

std::string overall_sentence(const Report& report) {
  const std::vector<GroupRanking>& groups = report.ranking.groups;
  const Pick& pick = report.ranking.overall.at(report.criterion);
  std::string sentence = "Overall, pick " + choice_text(pick);
  if (report.criterion != Criterion::mean)
    sentence += " by " + criterion_names.at(report.criterion);
  if (pick.speedup) {
    const auto wholes =
        std::ranges::count_if(groups, [](const GroupRanking& each) { return !each.group.part; });
    sentence += fmt::format(": {}{} as fast as {}{}",
                            report.criterion == Criterion::mean ? "" : "on the average board, ",
                            speedup_text(pick.speedup), baseline_name,
                            wholes > 1 ? " (geometric mean)" : "");
  }
  const bool all_ran =
      std::ranges::all_of(groups, [](const GroupRanking& each) { return each.unranked.empty(); });
  return sentence + (all_ran || groups.size() == 1 ? "." : ", of those that ran on all.");
}

}  // namespace friends4::bench
