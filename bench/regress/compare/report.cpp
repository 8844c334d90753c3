#include <algorithm>

#include "comparison.hpp"

#include <fmt/ranges.h>

#include "bench/report/figures.hpp"
#include "core/support/json_file.hpp"
#include "core/support/quoting.hpp"
#include "core/support/table.hpp"

namespace friends4::bench {
namespace {

using support::Json;

support::Table table_of(std::span<const Change> changes, const Comparison& comparison) {
  support::Table table({"benchmark", "verdict", ">change", ">interval", ">old", ">new", ""});
  for (const Change& each : changes) {
    table.add({label_of(each.name, each.metric), std::string(name_of(each.verdict)),
               each.change ? percent_text(each.change->value) : "", interval_text(each),
               cost_text(each.old_cost, each.metric), cost_text(each.new_cost, each.metric),
               row_remark(each, comparison)});
  }
  return table;
}

Json change_json(const Change& each) {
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
          {"old", each.metric.as_cost(each.old_cost)},
          {"new", each.metric.as_cost(each.new_cost)},
          {"threshold", each.threshold},
          {"pairs", each.pairs},
          {"whole_runs", each.whole_runs},
          {"late_bound", each.late_bound},
          {"clock", each.by_wall_clock ? "wall" : "cpu"},
          {"noise", each.noise},
          {"layout_spread", each.layout_spread},
          {"remark", each.remark.empty() ? each.shown_by : each.remark}};
}

}  // namespace

std::string cost_text(double cost, const Metric& metric) {
  if (std::isnan(cost)) return "";
  if (metric.is_time()) return duration_text(cost);
  return metric.is_exact() && cost >= 1e4 ? fmt::format("{:.0f}", cost)
                                          : fmt::format("{:.5g}", metric.as_cost(cost));
}

std::string interval_text(const Change& change) {
  if (change.change && change.metric.is_exact()) return "exact";
  if (!change.change || !std::isfinite(change.change->high)) return "";
  return percent_text(change.change->low) + " to " + percent_text(change.change->high);
}

std::string row_remark(const Change& change, const Comparison& comparison) {
  if (!change.change) return change.remark;
  std::vector<std::string> remarks;
  if (!change.shown_by.empty()) remarks.push_back(change.shown_by);
  if (!change.remark.empty() && change.shortfall == 0) remarks.push_back(change.remark);
  if (change.by_wall_clock) remarks.emplace_back("by wall time");
  if (change.threshold != comparison.threshold)
    remarks.push_back(fmt::format("threshold {:g}%", 100 * change.threshold));
  return fmt::format("{}", fmt::join(remarks, "; "));
}

std::string conclusion_of(const Comparison& comparison) {
  if (comparison.has_regression()) return "a regression";
  return comparison.is_inconclusive() ? "inconclusive" : "no regression found";
}

std::string heading_of(const Comparison& comparison) {
  const auto left_out = std::ranges::count(comparison.changes, Gap::out_of_time, &Change::gap);
  if (left_out == 0) return conclusion_of(comparison);
  return fmt::format("{}, with {} of {} not measured in the time", conclusion_of(comparison),
                     left_out, comparison.changes.size());
}

std::string method_sentence(const Comparison& comparison) {
  return fmt::format(
      "{} against {}: {}{}, threshold {:g}%, by CPU time unless a row says otherwise.",
      comparison.new_label, comparison.old_label, comparison.paired ? "paired runs" : "unpaired",
      comparison.layouts > 1 ? fmt::format(" in up to {} link layouts", comparison.layouts) : "",
      100 * comparison.threshold);
}

std::string summary_sentence(const Comparison& comparison) {
  std::map<Verdict, int> counts;
  for (const Change& each : comparison.changes) ++counts[each.verdict];
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [verdict, count] : counts)
    parts.push_back(fmt::format("{} {}", count, name_of(verdict)));
  if (parts.empty()) return "No benchmark falls in this shard.";
  const std::optional<double> overall = overall_change(comparison.changes);
  if (!overall || comparison.changes.size() == 1) return support::list_in_words(parts) + ".";
  return fmt::format("{}. Geometric mean of those measured on both sides: {}.",
                     support::list_in_words(parts), percent_text(*overall));
}

std::string comparison_text(const Comparison& comparison) {
  std::string text =
      fmt::format("Benchmarks: {}.\n{}\n\n{}\n{}\n", heading_of(comparison),
                  support::printable(method_sentence(comparison)),
                  table_of(comparison.changes, comparison).text(), summary_sentence(comparison));
  for (const std::string& warning : comparison.warnings) text += support::printable(warning) + '\n';
  return text;
}

std::string comparison_markdown(const Comparison& comparison) {
  std::string text = fmt::format("### Benchmarks: {}\n\n{} {}\n\n", heading_of(comparison),
                                 summary_sentence(comparison),
                                 support::markdown_text(method_sentence(comparison)));
  for (const std::string& warning : comparison.warnings)
    text += fmt::format("> {}\n\n", support::markdown_text(warning));
  for (const char* key : {"cpu", "host_name", "compiler", "command"}) {
    if (comparison.context.contains(key))
      text += fmt::format("- {}: {}\n", support::markdown_text(key),
                          support::markdown_text(comparison.context.at(key)));
  }
  text += '\n';
  std::vector<Change> news;
  std::vector<Change> rest;
  for (const Change& each : comparison.changes) {
    (each.verdict == Verdict::same ? rest : news).push_back(each);
  }
  if (!news.empty()) text += table_of(news, comparison).markdown() + '\n';
  if (!rest.empty())
    text += fmt::format("<details><summary>{} same</summary>\n\n{}\n</details>\n", rest.size(),
                        table_of(rest, comparison).markdown());
  return text;
}

void write_comparison_json(const std::filesystem::path& path, const Comparison& comparison) {
  Json changes = Json::array();
  for (const Change& each : comparison.changes) changes.push_back(change_json(each));
  support::write_json(path, "friends4 bench compare",
                      {{"context", comparison.context},
                       {"old", comparison.old_label},
                       {"new", comparison.new_label},
                       {"conclusion", conclusion_of(comparison)},
                       {"paired", comparison.paired},
                       {"threshold", comparison.threshold},
                       {"overall", overall_change(comparison.changes).value_or(NAN)},
                       {"warnings", comparison.warnings},
                       {"benchmarks", changes}});
}

}  // namespace friends4::bench
