#include "core/support/ending.hpp"
#include "core/support/json_file.hpp"
#include "explain.hpp"

namespace friends4::bench {
namespace {

// Where the counts explain nothing, a user needs to know whether there was anything to explain.
void time_the_unchanged(Explanation& explanation, const Side& old_side, const Side& new_side,
                        Settings settings) {
  std::vector<std::string> names;
  for (const BenchmarkCounts& benchmark : explanation.benchmarks) {
    if (benchmark.unchanged()) names.push_back(benchmark.name);
  }
  if (names.empty()) return;
  if (settings.seconds == 0) settings.seconds = std::max(5.0, static_cast<double>(names.size()));
  for (const Change& change : compare(old_side, new_side, names, settings).changes) {
    std::ranges::find(explanation.benchmarks, change.name, &BenchmarkCounts::name)->timing = change;
  }
}

}  // namespace

int explain_command(const InvestigationOptions& options) {
  require_profiler();
  const Side old_side = open_side(options.project, options.old_side);
  const Side new_side = open_side(options.project, options.new_side);
  if (old_side.saved || new_side.saved) {
    throw std::invalid_argument("a saved result cannot be profiled; name revisions or executables");
  }
  Explanation explanation =
      explain(old_side, new_side, select_benchmarks(old_side, new_side, options.project.filter),
              options.settings.timeout);
  time_the_unchanged(explanation, old_side, new_side, options.settings);
  support::write_stdout(explanation_text(explanation));
  support::write_json(options.json_file, "friends4 bench explain", explanation_json(explanation));
  if (!options.markdown_file.empty())
    support::write_file(options.markdown_file,
                        "### What grew\n\n" + explanation_text(explanation, true));
  return support::exit_ok;
}

}  // namespace friends4::bench
