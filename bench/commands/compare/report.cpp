#include <fmt/ranges.h>

#include <algorithm>

#include "bench/report/figures.hpp"
#include "compare.hpp"
#include "core/support/json_file.hpp"
#include "core/support/mapped.hpp"

namespace friends4::bench {
namespace {

using support::Json;

// "1.20 GB/s"
std::string throughput_text(const Change& change) {
  double rate = change.throughput.in_each_iteration / change.new_cost * 1e9;
  if (!(rate > 0) || !change.metric.is_time()) return "";
  const char* prefix = " kMGT";
  for (; rate >= 999.5 && prefix[1] != 0; ++prefix) rate /= 1000;
  return fmt::format("{:.3g}{}{}{}/s", rate, change.throughput.unit == "B" ? " " : "",
                     std::string(*prefix == ' ' ? 0 : 1, *prefix), change.throughput.unit);
}

// The rows that need no attention are folded away.
support::Table table_of(const Comparison& comparison) {
  const bool has_throughput = std::ranges::any_of(
      comparison.changes, [](const Change& each) { return !throughput_text(each).empty(); });
  support::Table table({"benchmark", "verdict", ">change", ">interval", ">old", ">new",
                        has_throughput ? ">new throughput" : "", ""});
  for (const Change& each : comparison.changes) {
    const bool is_under_ceiling = each.verdict == Verdict::unsure && each.change && !each.is_open();
    table.add({label_of(each.name, each.metric), verdict_text(each),
               each.change ? percent_text(each.change->value) : "", interval_text(each),
               cost_text(each.old_cost, each.metric), cost_text(each.new_cost, each.metric),
               throughput_text(each), row_remark(each, comparison)},
              each.verdict == Verdict::same ? "same"
              : is_under_ceiling            ? "unsure, but not much slower"
                                            : "");
  }
  return table;
}

Json change_json(const Change& each, const Comparison& comparison) {
  const Estimate change = each.change && !interval_text(each).empty()
                              ? *each.change
                              : Estimate{each.change ? each.change->value : NAN, NAN, NAN};
  // The library writes NaN as null.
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
          {"open", each.is_open()},
          {"seconds", each.seconds},
          {"pairs", each.invocations.size()},
          {"whole_runs", each.full_runs.size()},
          {"late_bound", late_bound(each)},
          {"clock", each.by_wall_clock ? "wall" : "cpu"},
          {"noise", each.invocations.size() < 4 ? NAN : robust_deviation(each.invocations)},
          {"remark", row_remark(each, comparison)}};
}

bool has_regression(const std::vector<Change>& changes) {
  return !changes.empty() && changes.front().verdict <= Verdict::slower;
}

std::string conclusion_of(const std::vector<Change>& changes) {
  if (has_regression(changes)) return "a regression";
  return std::ranges::any_of(changes, &Change::is_open) ? "inconclusive" : "no regression found";
}

std::string headline_of(const Comparison& comparison) {
  const std::vector<Change>& changes = comparison.changes;
  std::string text = conclusion_of(changes);
  if (!has_regression(changes) && !changes.empty() && changes.back().verdict == Verdict::faster)
    text = "an improvement, and " + (text == "inconclusive" ? "the rest " + text : text);
  if (const auto left_out = std::ranges::count(changes, Obstacle::out_of_time, &Change::obstacle))
    text += fmt::format(", with {} of {} not measured in the time", left_out, changes.size());
  return fmt::format("Benchmarks: {}, from {} to {}.", text, comparison.old_title,
                     comparison.new_title);
}

std::string method_sentence(const Comparison& comparison) {
  std::string text = comparison.paired ? "Measured by paired runs" : "Measured by unpaired runs";
  if (comparison.layouts > 1)
    text +=
        fmt::format(", with the functions linked in up to {} random orders", comparison.layouts);
  text += fmt::format(", threshold {:g}%", 100 * comparison.threshold);
  if (std::ranges::count(comparison.changes, Metric(), &Change::metric) > 0)
    text += ", by CPU time unless a row says otherwise";
  if (comparison.context.contains("cxxflags"))
    text += ". CXXFLAGS has " + comparison.context.at("cxxflags");
  return text + ".";
}

std::string summary_sentence(const Comparison& comparison) {
  std::map<std::pair<Verdict, std::string>, int> counts;
  for (const Change& each : comparison.changes) ++counts[{each.verdict, verdict_text(each)}];
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [verdict, count] : counts)
    parts.push_back(fmt::format("{} {}", count, verdict.second));
  if (parts.empty()) return "No benchmark falls in this shard.";
  const std::optional<double> overall = overall_change(comparison.changes);
  if (!overall || comparison.changes.size() == 1) return support::list_in_words(parts) + ".";
  return fmt::format("{}. Geometric mean of those measured on both sides: {}.",
                     support::list_in_words(parts), percent_text(*overall));
}

std::vector<std::string> all_warnings(const Comparison& comparison) {
  std::vector<std::string> warnings = advice_on(comparison.changes);
  std::ranges::copy(comparison.warnings, std::back_inserter(warnings));
  return warnings;
}

}  // namespace

std::string verdict_text(const Change& change) {
  if (!change.metric.is_time() && change.verdict == Verdict::slower) return "worse";
  if (!change.metric.is_time() && change.verdict == Verdict::faster) return "better";
  return std::string(name_of(change.verdict));
}

std::string interval_text(const Change& change) {
  if (change.change && change.metric.is_exact()) return "exact";
  if (!change.change || !std::isfinite(change.change->high)) return "";
  return range_text(*change.change);
}

support::Document document_of(const Comparison& comparison) {
  support::Document document;
  document.origin = comparison.context;
  document.headline(headline_of(comparison));
  document.summarise(summary_sentence(comparison));
  document.add(table_of(comparison), comparison_chart(comparison));
  for (const std::string& warning : all_warnings(comparison)) document.say(warning);
  document.say(method_sentence(comparison));
  return document;
}

void publish(const Comparison& comparison, const support::Outputs& outputs, bool shows_details) {
  support::Document document = document_of(comparison);
  document.shows_details = shows_details;
  outputs.publish("bench compare", document,
                  {{"context", comparison.context},
                   {"old", comparison.old_label},
                   {"new", comparison.new_label},
                   {"conclusion", conclusion_of(comparison.changes)},
                   {"paired", comparison.paired},
                   {"threshold", comparison.threshold},
                   {"overall", overall_change(comparison.changes).value_or(NAN)},
                   {"warnings", all_warnings(comparison)},
                   {"benchmarks", mapped(comparison.changes, [&](const Change& each) {
                      return change_json(each, comparison);
                    })}});
}

}  // namespace friends4::bench
