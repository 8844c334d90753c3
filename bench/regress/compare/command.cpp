#include "command.hpp"

#include <algorithm>

#include "core/support/files.hpp"
#include "core/support/shard.hpp"

namespace friends4::bench {
namespace {

// Otherwise every row would be `added` or `removed`, and the gate would pass on nothing.
void require_shared_benchmark(const Side& old_side, const Side& new_side, Project project) {
  project.shard.clear();
  const auto is_shared = [&](const std::string& name) {
    return old_side.has(name) && new_side.has(name);
  };
  if (std::ranges::any_of(select_benchmarks(old_side, new_side, project), is_shared)) return;
  throw std::invalid_argument(
      "the sides share no benchmark, so there is nothing to compare; --benchmarks-from builds one "
      "revision's benchmarks on both");
}

}  // namespace

void require_each_metric_seen(const Comparison& comparison, const InvestigationOptions& options) {
  for (const Metric& metric : options.settings.metrics) {
    // A benchmark that only one side has is listed without a look at its counters.
    const auto shows_metric = [&](const Change& each) {
      const bool is_one_sided = each.verdict == Verdict::added || each.verdict == Verdict::removed;
      return each.metric == metric && !(metric.is_counter() && is_one_sided);
    };
    if (std::ranges::any_of(comparison.changes, shows_metric)) continue;
    if (!metric.is_counter())
      throw std::runtime_error("neither side gave a result, so there is nothing to compare");
    if (!options.project.shard.empty()) continue;  // Another shard may have it.
    throw std::invalid_argument(
        "no benchmark has a counter called '" + metric.name +
        "'; the other metrics are time, instructions, allocations, bytes and peak-memory");
  }
}

InvestigationOptions prepared(InvestigationOptions options) {
  support::require_safe_outputs({options.json_file, options.markdown_file, options.html_file},
                                {options.old_side, options.new_side});
  Project& project = options.project;
  for (const std::string& text : options.pattern_thresholds)
    project.thresholds.push_back(parse_threshold(text));
  const std::string& side = names_revision(options.old_side) ? options.old_side : options.new_side;
  try {
    if (names_revision(side)) project = open_project(project);
  } catch (const std::runtime_error& error) {
    throw std::invalid_argument("'" + side + "' is not a file, and " + error.what());
  }
  require_valid(project);

  options.settings.threshold_percent = project.threshold_percent;
  if (!project.metrics.empty()) options.settings.metrics.clear();
  for (const std::string& text : project.metrics)
    options.settings.metrics.push_back(parse_metric(text));
  options.settings.thresholds = project.thresholds;
  options.settings.checksum = project.checksum;
  return options;
}

int compare_command(const InvestigationOptions& options, const std::string& command_line) {
  const Side old_side = open_side(options.project, options.old_side);
  const Side new_side = open_side(options.project, options.new_side);
  require_shared_benchmark(old_side, new_side, options.project);
  const std::vector<std::string> names = select_benchmarks(old_side, new_side, options.project);

  const support::DeferInterrupts until_reports_are_written;
  Comparison comparison = compare(old_side, new_side, names, options.settings);
  if (!names.empty()) require_each_metric_seen(comparison, options);
  comparison.context["command"] = command_line;

  support::write_stdout(comparison_text(comparison));
  write_comparison_json(options.json_file, comparison);
  if (!options.markdown_file.empty())
    support::write_file(options.markdown_file, comparison_markdown(comparison));
  if (!options.html_file.empty())
    support::write_file(options.html_file, comparison_page(comparison));
  const bool fails =
      comparison.has_regression() || (options.strict && comparison.is_inconclusive());
  return fails ? support::exit_finding : support::exit_ok;
}

}  // namespace friends4::bench
