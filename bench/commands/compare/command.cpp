#include "command.hpp"

#include <algorithm>

#include "bench/measure/measuring.hpp"
#include "core/support/quoting.hpp"
#include "core/support/terminal.hpp"

namespace friends4::bench {
namespace {

// Otherwise every row would be `added` or `removed`, and the gate would pass on nothing.
void require_shared_benchmark(const Side& old_side, const Side& new_side, Project project) {
  project.shard.clear();
  const auto is_shared = [&](const std::string& name) {
    return old_side.has(name) && new_side.has(name);
  };
  if (std::ranges::any_of(select_benchmarks({&old_side, &new_side}, project), is_shared)) return;
  throw std::invalid_argument(
      "the sides share no benchmark, so there is nothing to compare; --benchmarks-from builds one "
      "revision's benchmarks on both");
}

}  // namespace

InvestigationOptions prepared(InvestigationOptions options) {
  if (options.sides.empty()) options.sides = {options.old_side, options.new_side};
  options.outputs.claim(options.sides);
  Project& project = options.project;
  for (const std::string& text : options.pattern_thresholds)
    project.thresholds.push_back(parse_threshold(text));
  project.timeout = options.settings.timeout;
  options.project_flags = as_flags(project);
  for (const std::string& text : options.variants) {
    const std::string name = add_variant(project, text);
    const auto uses_it = [&](const std::string& side) { return side.ends_with(":" + name); };
    if (std::ranges::none_of(options.sides, uses_it))
      support::note(fmt::format("No side uses the variant {0}; one that does is .:{0}", name));
    options.project_flags += " --variant " + support::shell_word(text);
  }
  const auto revision = std::ranges::find_if(options.sides, names_revision);
  try {
    if (revision != options.sides.end()) project = open_project(project);
  } catch (const std::runtime_error& error) {
    throw std::invalid_argument("'" + *revision + "' is not a file, and " + error.what());
  }
  require_valid(project);
  for (const std::string& side : options.sides) {
    Project unused = project;  // A wrong name must not wait for the builds before it.
    if (names_revision(side)) take_variant(unused, side);
  }

  options.settings.threshold_percent = project.threshold_percent;
  if (!project.metrics.empty()) options.settings.metrics.clear();
  for (const std::string& text : project.metrics)
    options.settings.metrics.push_back(parse_metric(text));
  options.settings.thresholds = project.thresholds;
  options.settings.checksum = project.checksum.value_or("");
  return options;
}

int compare_command(const InvestigationOptions& options) {
  Side old_side = open_side(options.project, options.old_side);
  const Side new_side = open_side(options.project, options.new_side);
  old_side = named_as(new_side, old_side);
  require_shared_benchmark(old_side, new_side, options.project);
  require_known_counters({&new_side, &old_side}, options.project, options.settings);
  const std::vector<std::string> names = select_benchmarks({&old_side, &new_side}, options.project);

  const support::DeferInterrupts until_reports_are_written;
  Comparison comparison = compare(old_side, new_side, names, options.settings);
  if (!names.empty() && comparison.changes.empty() && options.project.shard.empty())
    throw std::runtime_error("neither side gave a result, so there is nothing to compare");
  comparison.context["command"] = options.command_line;
  publish(comparison, options.outputs);
  return exit_status(comparison.changes, options.strict);
}

}  // namespace friends4::bench
