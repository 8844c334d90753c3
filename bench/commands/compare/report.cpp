#include "compare.hpp"
#include "core/support/json_file.hpp"

namespace friends4::bench {
namespace {

using support::Json;

// Returns NEW's rate, such as "1.2 GB/s", or "" if the benchmark reports none.
std::string throughput_text(const Change& change) {
  double rate = change.throughput.in_each_iteration / change.new_cost * 1e9;
  if (!(rate > 0) || !change.metric.is_time()) return "";  // The rate may be NAN.
  constexpr std::array prefixes{"", "k", "M", "G", "T"};
  std::size_t thousands = 0;
  for (; rate >= 999.5 && thousands + 1 < prefixes.size(); ++thousands) rate /= 1000;
  const std::string& unit = change.throughput.unit;
  return fmt::format("{:.3g}{}{}{}/s", rate, unit == "B" ? " " : "", prefixes[thousands], unit);
}

// Builds the table of results. Rows that need no attention go in groups, which the table folds.
support::Table table_of(const Comparison& comparison) {
  const bool has_throughput = std::ranges::any_of(
      comparison.changes, [](const Change& each) { return !throughput_text(each).empty(); });
  support::Table table({"benchmark", "verdict", ">change", ">interval", ">old", ">new",
                        has_throughput ? ">new throughput" : "", ""});
  for (const Change& each : comparison.changes) {
    std::string group = each.verdict == Verdict::same ? "same" : "";
    if (each.is_unsure_but_passes()) group = "unsure, but not much slower";
    table.add({label_of(each.name, each.metric), verdict_text(each),
               each.estimate ? percent_text(each.estimate->value) : "", interval_text(each),
               cost_text(each.old_cost, each.metric), cost_text(each.new_cost, each.metric),
               throughput_text(each), row_remark(each, comparison.threshold)},
              group);
  }
  return table;
}

// Returns the largest slowdown that could have gone unseen if it appears only late in a full run.
double late_slowdown_bound(const Change& change) {
  if (change.full_runs.empty()) return NAN;
  const double tolerance = full_run_tolerance(change.invocations, change.rules);
  return std::expm1(change.difference.bounds.value + tolerance);
}

// Returns one row of the JSON report. An unknown figure is NAN, which is written as null.
Json change_json(double usual_threshold, const Change& each) {
  Estimate change = each.estimate.value_or(Estimate{NAN});
  if (interval_text(each).empty()) change.low = change.high = NAN;
  return {{"name", each.name},
          {"verdict", name_of(each.verdict)},
          {"change", change.value},
          {"low", change.low},
          {"high", change.high},
          {"old_ns", each.metric.is_time() ? each.old_cost : NAN},
          {"new_ns", each.metric.is_time() ? each.new_cost : NAN},
          {"metric", each.metric.name},
          {"old", each.metric.value_of(each.old_cost)},
          {"new", each.metric.value_of(each.new_cost)},
          {"threshold", each.rules.threshold},
          {"open", each.blocks_gate()},
          {"seconds", each.seconds},
          {"pairs", each.invocations.size()},
          {"whole_runs", each.full_runs.size()},
          {"late_bound", late_slowdown_bound(each)},
          {"clock", each.by_wall_clock ? "wall" : "cpu"},
          {"noise", each.invocations.size() < 4 ? NAN : robust_deviation(each.invocations)},
          {"remark", row_remark(each, usual_threshold)}};
}

std::string conclusion_of(const std::vector<Change>& changes) {
  if (std::ranges::any_of(changes, is_regression)) return "a regression";
  return std::ranges::any_of(changes, &Change::blocks_gate) ? "inconclusive"
                                                            : "no regression found";
}

std::string headline_of(const Comparison& comparison) {
  const std::vector<Change>& changes = comparison.changes;
  std::string text = conclusion_of(changes);
  const bool any_faster = std::ranges::count(changes, Verdict::faster, &Change::verdict) > 0;
  if (any_faster && std::ranges::none_of(changes, is_regression))
    text = "an improvement, and " + (text == "inconclusive" ? "the rest " + text : text);
  if (const auto left_out = std::ranges::count(changes, Obstacle::out_of_time, &Change::obstacle))
    text += fmt::format(", with {} of {} not measured in the time", left_out, changes.size());
  return fmt::format("Benchmarks: {}, from {} to {}.", text, comparison.old_title,
                     comparison.new_title);
}

std::string method_sentence(const Comparison& comparison) {
  std::string text = comparison.paired ? "Measured by paired runs" : "Measured by unpaired runs";
  if (const std::size_t layouts = comparison.layouts; layouts > 1)
    text += fmt::format(", with the functions linked in up to {} random orders", layouts);
  text += fmt::format(", threshold {:g}%", 100 * comparison.threshold);
  if (std::ranges::count(comparison.changes, Metric(), &Change::metric) > 0)
    text += ", by CPU time unless a row says otherwise";
  if (comparison.context.contains("cxxflags"))
    text += ". CXXFLAGS has " + comparison.context.at("cxxflags");
  return text + ".";
}

std::string summary_sentence(const Comparison& comparison) {
  std::map<std::pair<Verdict, std::string>, int> counts;  // The verdict sets the order.
  for (const Change& each : comparison.changes) ++counts[{each.verdict, verdict_text(each)}];
  const std::vector<std::string> parts = mapped(counts, [](const auto& each) {
    return fmt::format("{} {}", each.second, each.first.second);
  });
  if (parts.empty()) return "No benchmark falls in this shard.";
  const std::optional<double> overall = overall_change(comparison.changes);
  if (!overall || comparison.changes.size() == 1) return support::list_in_words(parts) + ".";
  return fmt::format("{}. Geometric mean of those measured on both sides: {}.",
                     support::list_in_words(parts), percent_text(*overall));
}

}  // namespace

std::string verdict_text(const Change& change) {
  if (!change.metric.is_time() && change.verdict == Verdict::slower) return "worse";
  if (!change.metric.is_time() && change.verdict == Verdict::faster) return "better";
  return std::string(name_of(change.verdict));
}

std::string interval_text(const Change& change) {
  if (change.estimate && change.metric.is_exact()) return "exact";
  if (!change.estimate || !std::isfinite(change.estimate->high)) return "";
  return range_text(*change.estimate);
}

support::Document document_of(const Comparison& comparison) {
  support::Document document;
  document.origin = comparison.context;
  document.headline(headline_of(comparison));
  document.summarise(summary_sentence(comparison));
  document.add(table_of(comparison), comparison_chart(comparison));
  for (const std::string& warning : advice_and_warnings(comparison)) document.say(warning);
  document.say(method_sentence(comparison));
  return document;
}

void publish(const Comparison& comparison, const InvestigationOptions& options) {
  support::Document document = document_of(comparison);
  document.shows_details = options.details;
  const auto rows = mapped(comparison.changes, std::bind_front(change_json, comparison.threshold));
  options.outputs.publish("bench compare", document,
                          {{"context", comparison.context},
                           {"old", comparison.old_label},
                           {"new", comparison.new_label},
                           {"conclusion", conclusion_of(comparison.changes)},
                           {"paired", comparison.paired},
                           {"threshold", comparison.threshold},
                           {"overall", overall_change(comparison.changes).value_or(NAN)},
                           {"warnings", advice_and_warnings(comparison)},
                           {"benchmarks", rows}});
}

}  // namespace friends4::bench
