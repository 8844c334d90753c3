#include "command.hpp"
#include "comparison.hpp"
#include "core/support/ending.hpp"
#include "core/support/files.hpp"

namespace friends4::bench {

int compare_command(const InvestigationOptions& options, const std::string& command_line) {
  options.require_writable_outputs();
  const Side old_side = open_side(options.project, options.old_side);
  const Side new_side = open_side(options.project, options.new_side);
  Comparison comparison = compare(
      old_side, new_side, select_benchmarks(old_side, new_side, options.filter), options.settings);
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
