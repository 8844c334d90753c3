#include <fmt/format.h>

#include "bench/regress/sample/sampler.hpp"
#include "core/support/json_file.hpp"
#include "core/support/terminal.hpp"
#include "explain.hpp"

namespace friends4::bench {
namespace {

void add_counts(std::vector<ProfilePair>& pairs, const Side& old_side, const Side& new_side,
                double timeout) {
  const SampleLimits limits{support::Seconds(timeout)};
  Callgrinds callgrinds(limits, Misses::simulated);
  Sampler sampler({&old_side, &new_side}, limits);
  support::Progress progress;
  double done = 0;
  for (ProfilePair& pair : pairs) {
    progress.show(done++ / static_cast<double>(pairs.size()), "counting " + pair.benchmark);
    sampler.take(pair.benchmark, 0);  // To learn its habits.
    const auto loops =
        callgrinds.count(sampler.sides(), pair.benchmark,
                         sampler.plain_runs().habits(pair.benchmark), pair.time.whole_iterations);
    const auto& before = loops.front();
    const auto& after = loops.back();
    if (!before || !after) continue;
    if (const auto& failure = after->failure ? after->failure : before->failure)
      throw CannotCount(fmt::format("under Callgrind, {} failed: {}", pair.benchmark, *failure));
    pair.before = attribute_counts(*before, old_side, new_side);
    pair.after = attribute_counts(*after, new_side, old_side);
  }
}

}  // namespace

Explanation explain(const Side& old_side, const Side& new_side, std::vector<std::string> names,
                    const Settings& settings) {
  std::erase_if(
      names, [&](const std::string& name) { return !old_side.has(name) || !new_side.has(name); });
  if (names.empty())
    throw std::runtime_error(
        "the sides have no benchmark in common, so there is nothing to explain");
  std::vector<std::string> warnings;
  std::vector<ProfilePair> pairs;
  for (ProfilePair& pair : sample_time(old_side, new_side, names, settings, warnings)) {
    const Change& timing = pair.time.timing;
    if (timing.change || timing.gap == Gap::out_of_time) {
      pairs.push_back(std::move(pair));
    } else if (!timing.remark.empty()) {
      warnings.push_back(fmt::format("{} is left out: {}.", pair.benchmark, timing.remark));
    }
  }
  try {
    add_counts(pairs, old_side, new_side, settings.timeout);
  } catch (const CannotCount& error) {
    warnings.push_back(fmt::format("Counts are missing: {}.", error.what()));
  }

  Explanation explanation = find_growth(pairs, settings.usual_threshold(Metric()));
  explanation.warnings = warnings;
  bool any_profile = false;
  for (std::size_t index = 0; index < pairs.size(); ++index) {
    BenchmarkGrowth& benchmark = explanation.benchmarks[index];
    any_profile |= benchmark.counts || benchmark.flame;
    if (benchmark.grew() && benchmark.counts_changed())
      benchmark.instructions = changed_instructions(pairs[index], benchmark.functions.front().key);
  }
  if (any_profile) return explanation;
  std::string causes;
  for (const std::string& warning : warnings) causes += "\n" + warning;
  throw std::runtime_error("nothing could be sampled or counted." + causes);
}

int explain_command(const InvestigationOptions& options) {
  require_source_map();
  Side old_side = open_side(options.project, options.old_side);
  const Side new_side = open_side(options.project, options.new_side);
  old_side = named_as(new_side, old_side);
  if (old_side.saved || new_side.saved)
    throw std::invalid_argument("a saved result cannot be profiled; name revisions or executables");
  const Explanation explanation =
      explain(old_side, new_side, select_benchmarks({&old_side, &new_side}, options.project),
              options.settings);

  support::Document document = document_of(explanation);
  document.origin = origin_of({&old_side, &new_side});
  document.origin.insert(
      {{"old", old_side.label}, {"new", new_side.label}, {"command", options.command_line}});
  options.outputs.publish("bench explain", document, explanation_json(explanation));
  return support::exit_ok;
}

}  // namespace friends4::bench
