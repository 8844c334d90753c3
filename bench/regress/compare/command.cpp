#include "command.hpp"
#include "comparison.hpp"
#include "core/support/ending.hpp"
#include "core/support/files.hpp"

namespace friends4::bench {

InvestigationOptions prepared(InvestigationOptions options) {
  support::require_safe_outputs({options.json_file, options.markdown_file, options.html_file},
                                {options.old_side, options.new_side});
  const std::string& side = names_revision(options.old_side) ? options.old_side : options.new_side;
  if (!names_revision(side)) return options;
  try {
    options.project = open_project(options.project);
  } catch (const std::runtime_error& error) {
    throw std::invalid_argument("'" + side + "' is not a file, and " + error.what());
  }
  return options;
}

int compare_command(const InvestigationOptions& options, const std::string& command_line) {
  const Side old_side = open_side(options.project, options.old_side);
  const Side new_side = open_side(options.project, options.new_side);
  Comparison comparison =
      compare(old_side, new_side, select_benchmarks(old_side, new_side, options.project.filter),
              options.settings);
  comparison.context["command"] = command_line;

  support::write_stdout(comparison_text(comparison));
  write_comparison_json(options.json_file, comparison);
  if (!options.markdown_file.empty())
    support::write_file(options.markdown_file, comparison_markdown(comparison));
  if (!options.html_file.empty())
    support::write_file(options.html_file, comparison_page(comparison));
  return comparison.has_regression() || (options.strict && comparison.is_inconclusive())
             ? support::exit_finding
             : support::exit_ok;
}

}  // namespace friends4::bench
