// friends4 fuzz: shares the time among the targets, and with --since tells new findings from old.
#include <fmt/format.h>

#include <algorithm>

#include "commands.hpp"
#include "core/project/git.hpp"
#include "core/support/mapped.hpp"
#include "core/support/terminal.hpp"
#include "fuzz/engine/corpus.hpp"
#include "fuzz/engine/coverage/counts.hpp"

namespace friends4::fuzz {
namespace {

// Returns whether the stored inputs enter a function that has any of these lines. libFuzzer lists
// only where functions start, so a line counts as part of the last function that starts above it.
bool reaches_any(const Fuzzer& fuzzer, const std::set<SourceLine>& lines, support::Seconds limit) {
  const WorkingCorpus corpus(fuzzer, /*uses_stored=*/true);
  Strings arguments = corpus.arguments();
  arguments.insert(arguments.end(),
                   {"-runs=0", "-print_coverage=1", "-exact_artifact_path=/dev/null"});
  const auto functions = read_entered_functions(support::run(fuzzer.command(arguments), limit).err);
  return std::ranges::any_of(lines, [&](const SourceLine& line) {
    const SourceLine place{fuzzer.source_root / line.file, line.line};
    const auto next_function = functions.upper_bound(place);
    if (next_function == functions.begin()) return false;
    const auto& [start, was_entered] = *std::prev(next_function);
    return start.file == place.file && was_entered;
  });
}

// Raises the weight of each fuzzer that reaches a changed line. This may use 1/4 of `seconds`.
void favour_fuzzers_that_reach(const std::set<SourceLine>& changed, std::vector<Fuzzer>& fuzzers,
                               double seconds) {
  constexpr double preference = 4;
  const support::Seconds limit(seconds / 4 / static_cast<double>(fuzzers.size()));
  for (Fuzzer& each : fuzzers) {
    if (fuzzers.size() == 1 || !reaches_any(each, changed, limit)) continue;
    support::note(each.name + " reaches the changed lines");
    each.weight *= preference;
  }
  std::ranges::stable_sort(fuzzers, std::greater(), &Fuzzer::weight);
}

// Sets each finding's `is_new`: it is old only if the same kind of fault occurs on `since`.
void tell_old_from_new(std::vector<Finding>& findings, const Workspace& workspace,
                       const std::string& since, std::set<std::string>& warnings) {
  for (Finding& each : findings) each.is_new = true;
  if (findings.empty() || support::is_interrupted()) return;
  try {
    const std::vector<Fuzzer> old_fuzzers =
        workspace.build_fuzzers_at(since, mapped(findings, &Finding::target));
    for (Finding& each : findings) {
      const Fuzzer* const fuzzer = find_fuzzer(old_fuzzers, each.target);
      if (fuzzer == nullptr || each.reproducer.empty()) continue;
      const std::optional<Failure> old = fuzzer->replay(each.reproducer);
      each.is_new = !old || kind_of_fault(old->cause) != kind_of_fault(each.cause);
    }
  } catch (const std::runtime_error& error) {
    warnings.insert(fmt::format("Every finding counts as new, since {}", error.what()));
  } catch (const support::Interrupted&) {
    warnings.emplace("The run was interrupted, so some old findings may count as new.");
  }
}

void check_corpus_if_passed(const Fuzzer& fuzzer, TargetResult& result, Findings& findings) {
  if (!fuzzer.check_corpus || !result.causes.empty() || !result.trouble.empty()) return;
  if (const std::optional<Failure> failure = fuzzer.check_corpus(files_in(fuzzer.corpus)))
    result.causes.insert(
        findings.add_or_count({failure->cause, fuzzer.name, failure->report}).cause);
}

}  // namespace

int fuzz_command(const Options& options) {
  options.outputs.claim({options.workspace.settings.dict});
  const Workspace workspace = open_workspace(options.workspace);
  if (!options.since.empty()) {
    if (!workspace.settings.prebuilt.empty())
      throw std::invalid_argument("--since builds a revision, so it needs --target or --build");
    commit_id(workspace.project, options.since);  // Throws now if there is no such revision.
  }
  return run_campaign(options, workspace, workspace.build_fuzzers(options.targets));
}

int run_campaign(const Options& options, const Workspace& workspace, std::vector<Fuzzer> fuzzers) {
  const support::DeferInterrupts until_the_report_is_written;
  support::note(fmt::format("The seed is {}", options.campaign.seed));
  workspace.make_folder("corpus");
  std::error_code ignored;  // An error here matters only when there is a finding to save.
  create_directory(workspace.state_folder() / "findings", ignored);
  Campaign campaign = options.campaign;
  const auto began = support::Clock::now();
  if (!options.since.empty()) {
    campaign.keep_going = true;  // An old fault must not hide a new one.
    favour_fuzzers_that_reach(lines_changed_since(options.since, workspace.project.repository),
                              fuzzers, campaign.seconds);
  }
  double seconds_left = campaign.seconds - support::seconds_since(began);
  double weight_left = 0;
  for (const Fuzzer& fuzzer : fuzzers) weight_left += fuzzer.weight;
  Findings findings(workspace, fuzzers);
  std::vector<TargetResult> results;
  for (const Fuzzer& fuzzer : fuzzers) {
    results.push_back({.name = fuzzer.name, .trouble = "it was interrupted"});  // Until it has run.
    if (support::is_interrupted()) continue;
    // Each fuzzer needs 0.5 to 1 s to start, so that is reserved for this one and each later one.
    const auto later = static_cast<double>(fuzzers.size() - results.size());
    const double minimum = std::clamp(seconds_left / (later + 1), 0.5, 1.0);
    const double by_weight = seconds_left * fuzzer.weight / weight_left;
    const double seconds = std::max(std::min(by_weight, seconds_left - later * minimum), minimum);
    results.back() = fuzz_for(seconds, fuzzer, campaign, findings);
    seconds_left -= results.back().seconds;
    weight_left -= fuzzer.weight;
    if (!campaign.from_nothing) check_corpus_if_passed(fuzzer, results.back(), findings);
  }
  if (!options.since.empty())
    tell_old_from_new(findings.all(), workspace, options.since, results.front().warnings);
  return publish_campaign(options, results, findings.all());
}

}  // namespace friends4::fuzz
