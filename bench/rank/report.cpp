#include "report.hpp"

#include <fmt/format.h>

#include "bench/report/figures.hpp"
#include "core/support/json_file.hpp"

namespace friends4::bench {
namespace {

using support::Json;
using support::Table;

std::string spread_text(const Entry& entry) {
  // Fewer than six values cannot hold their median 95% of the time.
  if (entry.timing.ns_per_board.size() < 6) return counted(entry.timing.ns_per_board.size(), "run");
  const Estimate& time = entry.ns_per_board;
  const double percent = 100 * std::max(time.value - time.low, time.high - time.value) / time.value;
  return fmt::format("+-{:.{}f}%", percent, percent < 9.95 ? 1 : 0);
}

Table costs_table(const GroupRanking& ranking, Criterion criterion) {
  Table costs({"contender", ">mean", ">95%", ">vs grid", ">p50", ">p99", ">max", ">board",
               ">allocs", ">bytes", ">peak", ""});
  for (const Entry& entry : ranking.entries) {
    const Tail& tail = entry.timing.tail;
    const Memory& memory = entry.timing.memory;
    costs.add({entry.timing.name, duration_text(entry.ns_per_board.value), spread_text(entry),
               speedup_text(entry.speedup), duration_text(tail.p50()), duration_text(tail.p99()),
               duration_text(tail.max()), std::to_string(ranking.group.places[tail.slowest_board]),
               amount_text(memory.allocations), amount_text(memory.bytes),
               amount_text(static_cast<double>(memory.peak_bytes)),
               standing_of(entry, ranking.picks.at(criterion))});
  }
  return costs;
}

Table events_table(const GroupRanking& ranking) {
  std::vector<std::string> headings{"for a board"};
  for (const auto& event : ranking.entries.front().timing.events)
    headings.push_back(">" + event.first);
  Table events(headings);
  for (const Entry& entry : ranking.entries) {
    std::vector<std::string> counts{entry.timing.name};
    for (const auto& event : entry.timing.events)
      counts.push_back(amount_text(median(event.second)));
    events.add(counts);
  }
  return events;
}

support::Document document_of(const Report& report) {
  const Context& context = report.context;
  support::Document document;
  document.origin = context;
  document.say(fmt::format("friends4 {}, {}; input: {}, hash {}", context.at("version"),
                           context.at("date"), context.at("input"), context.at("input_hash")));
  document.say(fmt::format("{}, {}, {} {}; from {} to answer", context.at("cpu"),
                           context.at("instruction_set"), context.at("compiler"),
                           context.at("build_type"), context.at("from")));
  document.draw(size_plots(report));
  for (const GroupRanking& ranking : report.ranking.groups) {
    document.heading(title_of(ranking.group));
    document.add(costs_table(ranking, report.criterion), workload_chart(report, ranking));
    if (!ranking.entries.front().timing.events.empty()) document.add(events_table(ranking));
    for (const Timing& timing : ranking.unranked)
      document.item(timing.name + ": " + timing.why_unranked);
  }
  for (const std::string& finding : findings_of(report)) document.summarise(finding);
  document.headline(overall_sentence(report));
  return document;
}

Json optional_json(const std::optional<double>& value) { return value ? Json(*value) : Json(); }

Json entry_json(const Entry& entry, const Group& group) {
  const Timing& timing = entry.timing;
  std::vector<double> slices;
  for (const auto& slice : timing.ns_per_board)
    slices.push_back(std::round(slice.second * 100) / 100);
  Json json{{"name", timing.name},
            {"ns_per_board", entry.ns_per_board.value},
            {"low", entry.ns_per_board.low},
            {"high", entry.ns_per_board.high},
            {"speedup", optional_json(entry.speedup)},
            {"p50_ns", timing.tail.p50()},
            {"p99_ns", timing.tail.p99()},
            {"max_ns", timing.tail.max()},
            {"slowest_board", group.places[timing.tail.slowest_board]},
            {"allocations", timing.memory.allocations},
            {"bytes", timing.memory.bytes},
            {"peak_bytes", timing.memory.peak_bytes}};
  for (const auto& [name, counts] : timing.events) json[name] = median(counts);
  json["slices"] = slices;
  return json;
}

Json picks_json(const Picks& picks, Criterion chosen) {
  Json json{{"pick", picks.at(chosen).name}, {"tied", picks.at(chosen).tied}};
  for (const auto& [criterion, name] : criterion_names)
    json["pick_by"][name] = picks.at(criterion).name;
  return json;
}

}  // namespace

void publish(const Report& report, const support::Outputs& outputs) {
  Json workloads = Json::array();
  for (const GroupRanking& ranking : report.ranking.groups) {
    const Group& group = ranking.group;
    Json json{{"name", group.name}, {"size", group.size}, {"boards", group.places.size()}};
    json.update(picks_json(ranking.picks, report.criterion));
    for (const Entry& entry : ranking.entries) json["ranking"].push_back(entry_json(entry, group));
    json["unranked"] = Json::array();
    for (const Timing& timing : ranking.unranked)
      json["unranked"].push_back({{"name", timing.name}, {"reason", timing.why_unranked}});
    workloads.push_back(json);
  }
  Json overall = picks_json(report.ranking.overall, report.criterion);
  overall["speedup"] = optional_json(report.ranking.overall.at(report.criterion).speedup);
  outputs.publish("bench", document_of(report),
                  {{"context", report.context},
                   {"by", criterion_names.at(report.criterion)},
                   {"warnings", warnings_of(report.ranking)},
                   {"overall", overall},
                   {"workloads", workloads}});
}

}  // namespace friends4::bench
