#include "report.hpp"

#include <friends4/representation.hpp>

#include <algorithm>

#include "bench/report/ranking/report.hpp"
#include "bench/stats/sign_test.hpp"
#include "core/support/installation.hpp"
#include "core/support/quoting.hpp"

namespace friends4::bench {
namespace {

using support::Table;

std::string spread_text(const Estimate& time, std::size_t slices) {
  if (slices < 7) return counted(slices, "run");
  const double percent = 100 * std::max(time.value - time.low, time.high - time.value) / time.value;
  return fmt::format("+-{:.{}f}%", percent, percent < 9.95 ? 1 : 0);
}

// "640", "1.2k", "35M"
std::string amount_text(double amount) {
  std::size_t thousands = 0;
  for (; amount >= 999.5; amount /= 1000) ++thousands;
  constexpr std::array prefixes{"", "k", "M", "G", "T", "P", "E"};
  const bool with_tenths = amount < 9.95 && (thousands > 0 || amount != static_cast<int>(amount));
  return fmt::format("{:.{}f}{}", amount, with_tenths ? 1 : 0, prefixes.at(thousands));
}

Table steady_table(const RankedGroup& ranked) {
  const auto& events = ranked.fastest_first.front()->events;
  std::vector<std::string> headings{"steady run", ">mean",  ">95%", ">vs grid",
                                    ">allocs",    ">bytes", ">peak"};
  for (const auto& event : events) headings.push_back(">" + event.first);
  Table table(headings);
  for (const Timing* timing : ranked.fastest_first) {
    const Estimate time = ranked.steady_time(*timing);
    const std::optional<double> speedup = ranked.steady.lead(timing->name, baseline_name);
    const Memory& memory = timing->memory;
    std::vector<std::string> cells{timing->name,
                                   duration_text(time.value),
                                   spread_text(time, timing->ns_per_board.size()),
                                   speedup ? ranking::ratio_text(*speedup) : "",
                                   amount_text(memory.allocations),
                                   amount_text(memory.bytes),
                                   amount_text(static_cast<double>(memory.peak_bytes))};
    for (const auto& [name, unused] : events)
      cells.push_back(timing->events.contains(name) ? amount_text(median(timing->events.at(name)))
                                                    : "");
    table.add(cells);
  }
  return table;
}

Table single_boards_table(const RankedGroup& ranked) {
  Table table({"single boards", ">mean", ">p50", ">p99", ">max", ">board"});
  for (const Timing* timing : ranked.fastest_first) {
    const Tail& tail = timing->tail;
    table.add({timing->name, duration_text(tail.mean), duration_text(tail.p50()),
               duration_text(tail.p99()), duration_text(tail.max()),
               std::to_string(ranked.group.places[tail.slowest_board])});
  }
  return table;
}

support::Document details_of(const Report& report) {
  support::Document details;
  for (std::size_t index = 0; index < report.groups.size(); ++index) {
    const RankedGroup ranked(report, index);
    const Group& group = ranked.group;
    details.heading(fmt::format("{} at {} ({})", group.name, group.size,
                                counted(group.places.size(), "board")));
    details.add(steady_table(ranked), ranking::case_chart(ranked.steady, {}));
    details.add(single_boards_table(ranked), single_boards_chart(group, ranked.fastest_first));
    for (const std::string& sentence : reversals_in(report.rankings, index)) details.item(sentence);
  }
  return details;
}

// Nothing unless friends4-benchmarks has both, on the same boards and from the same start.
std::string explain_command_for(const ranking::Rivalry& rivalry, const Report& report) {
  const Group& group = report.groups[rivalry.case_number].group;
  const auto is_in_suite = [](const std::string& name) {
    return std::ranges::count(representations(), name, &Representation::name) > 0;
  };
  if (!is_in_suite(rivalry.pick) || !is_in_suite(rivalry.runner_up) || group.part ||
      group.name == "-" || report.context.at("from") != "board")
    return "";
  return fmt::format("{} bench explain . --between {} {} {}", support::launcher(),
                     rivalry.runner_up, rivalry.pick,
                     group.from_file ? "--boards " + support::shell_word(group.name)
                                     : "--workload " + group.name + " --size " + group.size);
}

}  // namespace

RankedGroup::RankedGroup(const Report& report, std::size_t index)
    : group(report.groups[index].group), steady(report.rankings.at(Criterion::mean).cases[index]) {
  for (const ranking::Entry& entry : steady.entries)
    fastest_first.push_back(
        &*std::ranges::find(report.groups[index].timings, entry.name, &Timing::name));
}

Estimate RankedGroup::steady_time(const Timing& timing) const {
  const std::vector<double> slices = timing.slices();
  const Estimate own = sequential_interval(slices, 0.025);
  const double time = steady.find(timing.name)->cost;
  return {time, time * (std::max(own.low, std::ranges::min(slices)) / own.value),
          time * (std::min(own.high, std::ranges::max(slices)) / own.value)};
}

support::Document document_of(const Report& report) {
  const Context& context = report.context;
  const ranking::Ranking& chosen = report.rankings.at(report.criterion);
  support::Document document;
  document.origin = context;
  document.say(fmt::format("friends4 {}, {}; input: {}, hash {}", context.at("version"),
                           context.at("date"), context.at("input"), context.at("input_hash")));
  document.say(fmt::format("{}, {}, {} {}; from {} to answer", context.at("cpu"),
                           context.at("instruction_set"), context.at("compiler"),
                           context.at("build_type"), context.at("from")));
  ranking::add_results(document, chosen);
  for (const std::string& warning : warnings_of(report.groups)) document.summarise(warning);
  for (const std::string& sentence : other_picks(report.rankings, report.criterion))
    document.summarise(sentence);
  const std::string by =
      report.criterion == Criterion::mean ? "" : criterion_names.at(report.criterion);
  document.headline(ranking::overall_sentence(chosen, by, baseline_name));
  if (const auto rivalry = ranking::main_rivalry(chosen)) {
    const std::string command = explain_command_for(*rivalry, report);
    if (!command.empty()) ranking::add_next_step(document, *rivalry, command);
  }
  document.add_details(details_of(report));
  return document;
}

}  // namespace friends4::bench
