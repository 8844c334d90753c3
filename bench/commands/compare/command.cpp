#include "bench/measure/engine.hpp"
#include "compare.hpp"

namespace friends4::bench {

int compare_command(const InvestigationOptions& options) {
  Side old_side = open_side(options.project, options.old_side);
  const Side new_side = open_side(options.project, options.new_side);
  old_side = with_names_of(new_side, old_side);
  // A shard with nothing to compare passes. So check that the whole suite has a shared benchmark.
  Project unsharded = options.project;
  unsharded.shard.clear();
  const auto is_shared = [&](const auto& name) { return old_side.has(name) && new_side.has(name); };
  if (std::ranges::none_of(select_benchmarks({&old_side, &new_side}, unsharded), is_shared))
    throw std::invalid_argument(std::string(no_shared_benchmark));
  require_known_counters({&new_side, &old_side}, options.project, options.settings);
  const std::vector<std::string> names = select_benchmarks({&old_side, &new_side}, options.project);

  const support::DeferInterrupts until_reports_are_written;
  Comparison comparison = compare(old_side, new_side, names, options.settings);
  if (comparison.changes.empty() && options.project.shard.empty())
    throw std::runtime_error("neither side gave a result, so there is nothing to compare");
  comparison.context["command"] = options.command_line;
  publish(comparison, options);
  return options.gate().exit_status(comparison.changes);
}

}  // namespace friends4::bench
