#include "report.hpp"

#include <friends4/representation.hpp>

#include <algorithm>

#include "bench/report/ranking/report.hpp"
#include "bench/stats/sign_test.hpp"
#include "core/support/installation.hpp"
#include "core/support/quoting.hpp"

namespace friends4::bench {
namespace {

// Writes "+-1.2%" or "+-12%". Fewer than seven slices give no interval, so it writes "3 runs".
std::string interval_text(const Estimate& time, std::size_t slices) {
  if (slices < 7) return counted(slices, "run");
  const double percent = 100 * std::max(time.value - time.low, time.high - time.value) / time.value;
  return fmt::format("+-{:.{}f}%", percent, percent < 9.95 ? 1 : 0);
}

// Writes "3", "2.5", "640", "1.2k" or "35M". 999.5 and 9.95 are where rounding adds a digit.
std::string amount_text(double amount) {
  std::size_t thousands = 0;
  for (; amount >= 999.5; amount /= 1000) ++thousands;
  constexpr std::array prefixes{"", "k", "M", "G", "T", "P", "E"};
  const bool with_tenths = amount < 9.95 && (thousands > 0 || amount != static_cast<int>(amount));
  return fmt::format("{:.{}f}{}", amount, with_tenths ? 1 : 0, prefixes.at(thousands));
}

support::Table steady_table(const std::vector<RankedTiming>& timings) {
  const auto& events = timings.front().events;
  std::vector<std::string> headings{"steady run", ">mean",  ">95%", ">vs grid",
                                    ">allocs",    ">bytes", ">peak"};
  for (const auto& event : events) headings.push_back(">" + event.first);
  support::Table table(headings);
  for (const RankedTiming& timing : timings) {
    const Memory& memory = timing.memory;
    std::vector<std::string> cells{timing.name,
                                   duration_text(timing.steady.value),
                                   interval_text(timing.steady, timing.ns_per_board.size()),
                                   timing.speedup ? ranking::ratio_text(*timing.speedup) : "",
                                   amount_text(memory.allocations),
                                   amount_text(memory.bytes),
                                   amount_text(static_cast<double>(memory.peak_bytes))};
    for (const auto& [name, unused] : events)
      cells.push_back(timing.events.contains(name) ? amount_text(median(timing.events.at(name)))
                                                   : "");
    table.add(cells);
  }
  return table;
}

support::Table single_boards_table(const Pool& pool, const std::vector<RankedTiming>& timings) {
  support::Table table({"single boards", ">mean", ">p50", ">p99", ">max", ">board"});
  for (const Timing& timing : timings) {
    const SingleBoardTimes& times = timing.single_boards;
    table.add({timing.name, duration_text(times.mean), duration_text(times.p50()),
               duration_text(times.p99()), duration_text(times.max()),
               std::to_string(pool.board_numbers[times.slowest_board])});
  }
  return table;
}

support::Document details_of(const Report& report) {
  support::Document details;
  for (std::size_t index = 0; index < report.pools.size(); ++index) {
    const Pool& pool = report.pools[index];
    const std::vector<RankedTiming> timings = fastest_first(report, index);
    details.heading(fmt::format("{} at {} ({})", pool.name, pool.size,
                                counted(pool.board_numbers.size(), "board")));
    details.add(steady_table(timings),
                ranking::case_chart(report.rankings.at("mean").cases[index], {}));
    details.add(single_boards_table(pool, timings), single_boards_chart(pool, timings));
    for (const std::string& sentence : describe_reversals(report.rankings, index))
      details.item(sentence);
  }
  return details;
}

// Returns the `bench explain` command that compares the pick with the runner-up. Returns "" if
// friends4-benchmarks, which that command runs, lacks one of them or cannot take the same input.
std::string explain_command_for(const ranking::Rivalry& rivalry, const Report& report) {
  const Pool& pool = report.pools[rivalry.case_number];
  const auto is_in_suite = [](const std::string& name) {
    return std::ranges::count(representations(), name, &Representation::name) > 0;
  };
  const bool same_input =
      !pool.is_part_of_file && pool.name != "-" && report.context.at("from") == "board";
  if (!same_input || !is_in_suite(rivalry.pick) || !is_in_suite(rivalry.runner_up)) return "";
  return fmt::format("{} bench explain . --between {} {} {}", support::launcher(),
                     rivalry.runner_up, rivalry.pick,
                     pool.from_file ? "--boards " + support::shell_word(pool.name)
                                    : "--workload " + pool.name + " --size " + pool.size);
}

}  // namespace

std::vector<RankedTiming> fastest_first(const Report& report, std::size_t pool) {
  const ranking::Standings& standings = report.rankings.at("mean").cases[pool];
  return mapped(standings.entries, [&](const ranking::Entry& entry) {
    const Timing& timing =
        *std::ranges::find(report.pools[pool].timings, entry.name, &Timing::name);
    const std::vector<double> slices = timing.slice_times();
    // The ranking gives a cost but no interval, so scale the interval of the slices' median to that
    // cost. With few slices the interval is infinite, so limit it to the fastest and slowest slice.
    const Estimate p50 = sequential_interval(slices, /*alpha=*/0.025);
    const double low = entry.cost * (std::max(p50.low, std::ranges::min(slices)) / p50.value);
    const double high = entry.cost * (std::min(p50.high, std::ranges::max(slices)) / p50.value);
    return RankedTiming{timing, {entry.cost, low, high}, standings.lead(entry.name, baseline_name)};
  });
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
  for (const std::string& warning : warnings_of(report.pools)) document.summarise(warning);
  for (const std::string& sentence : describe_other_picks(report.rankings, report.criterion))
    document.summarise(sentence);
  const std::string by = report.criterion == "mean" ? "" : report.criterion;
  document.headline(ranking::overall_sentence(chosen, by, baseline_name));
  if (const auto rivalry = ranking::main_rivalry(chosen)) {
    const std::string command = explain_command_for(*rivalry, report);
    if (!command.empty()) ranking::add_next_step(document, *rivalry, command);
  }
  document.add_details(details_of(report));
  return document;
}

}  // namespace friends4::bench
