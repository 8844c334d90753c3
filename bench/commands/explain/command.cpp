#include "bench/measure/engine.hpp"
#include "bench/report/figures.hpp"
#include "core/project/pattern.hpp"
#include "core/support/json_file.hpp"
#include "core/support/mapped.hpp"
#include "core/support/terminal.hpp"
#include "explain.hpp"

namespace friends4::bench {
namespace {

// Removes each benchmark that fails, with a warning. Also warns if time ran out before sampling.
void drop_failures(std::vector<ProfilePair>& pairs, std::vector<std::string>& warnings) {
  std::vector<std::string> unsampled;
  std::erase_if(pairs, [&](const ProfilePair& pair) {
    const Change& timing = pair.timing;
    const bool out_of_time = timing.obstacle == Obstacle::out_of_time;
    if (out_of_time && !pair.has_times()) unsampled.push_back(pair.benchmark);
    const bool fails = !timing.estimate && !out_of_time && !timing.remark.empty();
    if (fails)
      warnings.push_back(fmt::format("{} is left out: {}.", pair.benchmark, timing.remark));
    return fails;
  });
  if (!unsampled.empty() && !support::is_interrupted())
    warnings.push_back(fmt::format("There are no times for {}, since --seconds ran out first.",
                                   short_list(unsampled, "benchmark")));
}

// Finds the one benchmark that `name` means: by its whole name, else by its leading components,
// else by any substring.
std::string resolve_benchmark(const Side& side, const std::string& name) {
  if (side.has(name)) return name;
  const auto has_prefix = [&](const std::string& each) { return each.starts_with(name + "/"); };
  const auto contains = [&](const std::string& each) { return each.find(name) != each.npos; };
  std::vector<std::string> found = filtered(side.names, has_prefix);
  if (found.empty()) found = filtered(side.names, contains);
  if (found.size() == 1) return found.front();
  throw std::invalid_argument(
      found.empty() ? fmt::format("--between: no benchmark is called '{}'; there are {}", name,
                                  short_list(side.names, "benchmark"))
                    : fmt::format("--between: '{}' may be {}; give a whole name", name,
                                  short_list(found, "benchmark")));
}

// Turns two benchmarks of one side into two sides that each have one benchmark, called "A -> B".
std::vector<Side> split_into_sides(const Side& side, const std::vector<std::string>& between) {
  const auto names = mapped(between, std::bind_front(resolve_benchmark, side));
  const std::string joint_name = names.front() + " -> " + names.back();
  return mapped(names, [&](const std::string& name) {
    Side view = side;
    view.names = {joint_name};
    view.listed = {{joint_name, side.listed.at(name)}};
    return view;
  });
}

// Adds what needs the raw profile: the time in each --step, and the instructions that changed.
void add_details(BenchmarkGrowth& benchmark, const ProfilePair& pair, Subject subject,
                 const std::vector<NamedStep>& steps) {
  if (subject == Subject::one_side && benchmark.flame)
    benchmark.steps = time_by_step(pair.after.time, steps);
  const Causes& causes = benchmark.causes;
  if (!causes.main_causes().empty() && benchmark.counts_changed && !benchmark.counted_apart)
    benchmark.instructions = changed_instructions(pair, causes.function_to_disassemble().key);
}

}  // namespace

Explanation explain(std::vector<Side> sides, std::vector<std::string> names,
                    const Settings& settings, const ExplainOptions& options,
                    const std::vector<NamedStep>& steps) {
  std::erase_if(names, [&](const std::string& name) {
    return !sides.front().has(name) || !sides.back().has(name);
  });
  if (names.empty()) throw std::runtime_error(std::string(no_shared_benchmark));
  ProcessRunner runner(addresses_of<const Side>(sides), settings.timeout);
  std::vector<std::string> warnings;
  std::vector<ProfilePair> pairs = sample_time(names, runner, settings, warnings);
  drop_failures(pairs, warnings);
  try {
    const double usual_seconds = 30 + 5 * static_cast<double>(pairs.size());
    const double seconds = options.count_seconds > 0 ? options.count_seconds : usual_seconds;
    if (!options.no_counts && !pairs.empty() && !support::is_interrupted())
      add_counts(pairs, runner, seconds, warnings);
  } catch (const CannotCount& error) {
    warnings.push_back(fmt::format("Counts are missing: {}.", error.what()));
  }
  if (support::is_interrupted())
    warnings.emplace_back("The run was interrupted. This is what was known by then.");

  const support::HidePendingInterrupt to_say_what_is_known;
  Subject subject = sides.size() == 1 ? Subject::one_side : Subject::revisions;
  if (!options.between.empty()) subject = Subject::contenders;
  Explanation explanation = find_growth(pairs, settings.usual_threshold(Metric()), subject);
  explanation.warnings = warnings;
  for (std::size_t index = 0; index < pairs.size(); ++index)
    add_details(explanation.benchmarks[index], pairs[index], subject, steps);
  const auto has_profile = [](const BenchmarkGrowth& each) { return each.counts || each.flame; };
  if (std::ranges::any_of(explanation.benchmarks, has_profile)) return explanation;
  std::string message = "nothing could be sampled or counted.";
  for (const std::string& warning : warnings) message += "\n" + warning;
  throw std::runtime_error(message);
}

int explain_command(const InvestigationOptions& options, const ExplainOptions& explaining) {
  const bool is_between = !explaining.between.empty();
  const bool is_valid = is_between ? explaining.between.size() == 2 && options.sides.size() == 1
                                   : options.sides.size() <= 2;
  if (!is_valid)
    throw std::invalid_argument("explain takes OLD NEW, or one SIDE, or SIDE --between A B");
  require_source_map();
  const std::vector<NamedStep> steps =
      explaining.steps.empty() ? options.project.steps : mapped(explaining.steps, parse_step);
  for (const NamedStep& step : steps) const Pattern throws_if_invalid(step.pattern);
  std::vector<Side> sides = mapped(options.sides, std::bind_front(open_side, options.project));
  if (std::ranges::any_of(sides, [](const Side& side) { return side.saved.has_value(); }))
    throw std::invalid_argument("a saved result cannot be profiled; name revisions or executables");
  sides.front() = with_names_of(sides.back(), sides.front());
  if (is_between) sides = split_into_sides(sides.front(), explaining.between);
  const Sides all = addresses_of<const Side>(sides);
  const std::vector<std::string> names =
      is_between ? sides.front().names : select_benchmarks(all, options.project);

  const support::DeferInterrupts until_reports_are_written;
  const Explanation explanation = explain(sides, names, options.settings, explaining, steps);
  support::Document document = document_of(explanation);
  document.origin = describe_machine_and_sides(all);
  document.origin.insert({{"old", sides.front().label},
                          {"new", sides.back().label},
                          {"command", options.command_line}});
  options.outputs.publish("bench explain", document, explanation_json(explanation));
  return support::exit_ok;
}

}  // namespace friends4::bench
