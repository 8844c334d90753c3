#include "options.hpp"

#include <fmt/format.h>

#include "core/project/git.hpp"
#include "core/support/quoting.hpp"
#include "core/support/terminal.hpp"

namespace friends4::bench {

InvestigationOptions prepared(InvestigationOptions options) {
  if (!options.old_side.empty() || !options.new_side.empty())
    options.sides = {options.old_side, options.new_side};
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
    options.project_flags += " --variant " + support::redacted_word("--variant", text);
  }

  for (const std::string& side : options.sides) {
    if (!is_revision_argument(side) && is_known_revision(side))
      throw std::invalid_argument(fmt::format(
          "'{0}' is both a file and a git revision. Write ./{0} for the file, or {0}^0 for the "
          "revision",
          side));
  }
  // Only a side that is a revision needs the repository and its friends4.json.
  const auto revision = std::ranges::find_if(options.sides, is_revision_argument);
  try {
    if (revision != options.sides.end()) project = open_project(project);
  } catch (const std::runtime_error& error) {
    throw std::invalid_argument("'" + *revision + "' is not a file, and " + error.what());
  }
  require_valid(project);

  // No report may overwrite a side, or a file that is passed to the benchmarks as --flag=FILE.
  std::vector<std::string> inputs = options.sides;
  for (const std::string& each : project.arguments)
    inputs.push_back(each.substr(each.find('=') + 1));
  options.outputs.claim(inputs);
  for (const std::string& side : options.sides) {
    Project unused = project;  // This reports an unknown variant before any build starts.
    if (is_revision_argument(side)) apply_variant_of(unused, side);
  }

  Settings& settings = options.settings;
  if (!project.metrics.empty()) settings.metrics = mapped(project.metrics, parse_metric);
  settings.threshold_percent = project.threshold_percent;
  settings.thresholds = project.thresholds;
  if (const auto& base = project.base)
    settings.base = std::make_shared<Settings>(
        Settings{.threshold_percent = base->threshold_percent, .thresholds = base->thresholds});
  settings.checksum = project.checksum.value_or("");
  return options;
}

}  // namespace friends4::bench
