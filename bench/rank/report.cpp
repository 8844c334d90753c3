#include "command.hpp"

#include <fmt/core.h>

#include <utility>

#include "bench/report/figures.hpp"
#include "core/support/json_file.hpp"
#include "core/support/quoting.hpp"
#include "core/support/table.hpp"

namespace friends4::bench {
namespace {

using support::Json;
using support::list_in_words;

std::string choice_text(const Pick& pick) {
  return pick.tied.empty() ? pick.name
                           : fmt::format("{} (tied with {})", pick.name, list_in_words(pick.tied));
}

std::string spread_text(const Entry& entry) {
  if (entry.timing.ns_per_board.size() == 1) return "one run";
  const Estimate& time = entry.ns_per_board;
  // Fewer than six values cannot hold their median 95% of the time.
  if (entry.timing.ns_per_board.size() < 6)
    return fmt::format("only {} runs", entry.timing.ns_per_board.size());
  return fmt::format("-{:.1f}% +{:.1f}%", 100 * (1 - time.low / time.value),
                     100 * (time.high / time.value - 1));
}

Json optional_json(const std::optional<double>& value) { return value ? Json(*value) : Json(); }

Json entry_json(const Entry& entry) {
  std::vector<double> slices;
  for (const auto& slice : entry.timing.ns_per_board)
    slices.push_back(std::round(slice.second * 100) / 100);
  return {{"name", entry.timing.name},
          {"ns_per_board", entry.ns_per_board.value},
          {"low", entry.ns_per_board.low},
          {"high", entry.ns_per_board.high},
          {"speedup", optional_json(entry.speedup)},
          {"allocations", entry.timing.allocations},
          {"slices", slices}};
}

}  // namespace

std::string standing_of(const Entry& entry, const Pick& pick) {
  if (entry.timing.name == pick.name) return "pick";
  return std::ranges::count(pick.tied, entry.timing.name) != 0 ? "tied" : "";
}

std::string speedup_text(const std::optional<double>& speedup) {
  if (!speedup) return "";
  return fmt::format("{:.{}f}x", *speedup, *speedup < 10 ? 2 : *speedup < 100 ? 1 : 0);
}

std::vector<std::string> pick_sentences(const Ranking& ranking) {
  struct Group {
    std::string size;
    std::string choice;
    std::vector<std::string> workloads = {};
  };
  std::vector<Group> groups;
  for (const WorkloadRanking& workload : ranking.workloads) {
    const std::string choice = choice_text(workload.pick);
    auto group = std::ranges::find_if(groups, [&](const Group& each) {
      return each.size == workload.size && each.choice == choice;
    });
    if (group == groups.end()) group = groups.insert(group, {workload.size, choice});
    group->workloads.push_back(workload.name);
  }
  std::vector<std::string> sentences;
  sentences.reserve(groups.size() + 1);
  for (const Group& group : groups) {
    sentences.push_back(fmt::format("For {} at {}, pick {}.", list_in_words(group.workloads),
                                    group.size, group.choice));
  }
  const bool all_ran = std::ranges::all_of(
      ranking.workloads, [](const WorkloadRanking& each) { return each.unranked.empty(); });
  std::string overall = "Overall, pick " + choice_text(ranking.overall);
  if (ranking.overall.speedup) {
    overall += fmt::format(
        ": {} as fast as {}{}", speedup_text(ranking.overall.speedup), baseline_name,
        ranking.workloads.size() > 1 && !ranking.workloads.back().part ? " (geometric mean)" : "");
  }
  sentences.push_back(overall + (all_ran || groups.size() == 1 || ranking.overall.name == "auto"
                                     ? "."
                                     : ", of those that ran on all."));
  return sentences;
}

std::string ranking_text(const Ranking& ranking, const Context& context) {
  support::Table table({"workload", "representation", ">per board", ">95% interval", ">vs grid",
                        ">allocations", ""});
  for (const WorkloadRanking& workload : ranking.workloads) {
    std::string label = workload.name + " " + workload.size;
    for (const Entry& entry : workload.entries) {
      table.add({std::exchange(label, ""), entry.timing.name,
                 duration_text(entry.ns_per_board.value), spread_text(entry),
                 speedup_text(entry.speedup), fmt::format("{:.1f}", entry.timing.allocations),
                 standing_of(entry, workload.pick)});
    }
    for (const Timing& timing : workload.unranked)
      table.add({"", timing.name, "-", "", "", "", timing.why_unranked});
  }
  std::string text = fmt::format("{}, {}, {} {}; from {} to answer\n\n{}\n", context.at("cpu"),
                                 context.at("instruction_set"), context.at("compiler"),
                                 context.at("build_type"), context.at("from"), table.text());
  for (const std::string& sentence : pick_sentences(ranking))
    text += support::printable(sentence) + '\n';
  return text;
}

void write_ranking_json(const std::filesystem::path& path, const Ranking& ranking,
                        const Context& context) {
  Json workloads = Json::array();
  for (const WorkloadRanking& workload : ranking.workloads) {
    Json entries = Json::array();
    for (const Entry& entry : workload.entries) entries.push_back(entry_json(entry));
    Json unranked = Json::array();
    for (const Timing& timing : workload.unranked)
      unranked.push_back({{"name", timing.name}, {"reason", timing.why_unranked}});
    workloads.push_back({{"name", workload.name},
                         {"size", workload.size},
                         {"pick", workload.pick.name},
                         {"tied", workload.pick.tied},
                         {"ranking", entries},
                         {"unranked", unranked}});
  }
  const Json overall{{"pick", ranking.overall.name},
                     {"tied", ranking.overall.tied},
                     {"speedup", optional_json(ranking.overall.speedup)}};
  support::write_json(path, "friends4 bench",
                      {{"context", context}, {"overall", overall}, {"workloads", workloads}});
}

}  // namespace friends4::bench
