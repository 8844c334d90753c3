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
  const auto entered = read_functions(support::run(fuzzer.command(arguments), limit).err);
  return std::ranges::any_of(lines, [&](const SourceLine& line) {
    const SourceLine place{fuzzer.sources / line.file, line.line};
    auto function = entered.upper_bound(place);
    return function != entered.begin() && (--function)->first.file == place.file &&
           function->second;
  });
}

void put_first_those_that_reach(const std::set<SourceLine>& changed, std::vector<Fuzzer>& fuzzers,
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

// Replays the findings on the revision `since`. Whatever cannot be shown to be old is new.
void tell_old_from_new(std::vector<Finding>& findings, const Workspace& workspace,
                       const std::string& since, std::set<std::string>& warnings) {
  for (Finding& each : findings) each.is_new = true;
  if (findings.empty() || support::is_interrupted()) return;
  try {
    const std::vector<Fuzzer> before =
        workspace.fuzzers_at(since, mapped(findings, &Finding::target));
    for (Finding& each : findings) {
      const Fuzzer* const fuzzer = find_fuzzer(before, each.target);
      if (fuzzer == nullptr || each.reproducer.empty()) continue;
      const std::optional<Failure> old = fuzzer->replay(each.reproducer);
      each.is_new = !old || kind_in(old->cause) != kind_in(each.cause);
    }
  } catch (const std::runtime_error& error) {
    warnings.insert(fmt::format("Every finding counts as new, since {}", error.what()));
  } catch (const support::Interrupted&) {
    warnings.emplace("The run was interrupted, so some old findings may count as new.");
  }
}

void check_corpus(const Fuzzer& fuzzer, Tally& tally, Findings& findings) {
  if (!fuzzer.check_corpus || !tally.causes.empty() || !tally.trouble.empty()) return;
  if (const std::optional<Failure> failure = fuzzer.check_corpus(files_in(fuzzer.corpus)))
    tally.causes.insert(findings.count({failure->cause, fuzzer.name, failure->report}).cause);
}

}  // namespace

int fuzz_command(const Options& options) {
  options.outputs.claim({options.workspace.settings.dict});
  const Workspace workspace = open_workspace(options.workspace);
  if (!options.since.empty()) {
    if (!workspace.settings.prebuilt.empty())
      throw std::invalid_argument("--since builds a revision, so it needs --target or --build");
    commit_id(workspace.project, options.since);
  }
  return run_campaign(options, workspace, workspace.fuzzers(options.targets));
}

int run_campaign(const Options& options, const Workspace& workspace, std::vector<Fuzzer> fuzzers) {
  const support::DeferInterrupts until_the_report_is_written;
  support::note(fmt::format("The seed is {}", options.campaign.seed));
  workspace.folder("corpus");
  std::error_code told_later;  // An error matters only when there is a finding to save.
  create_directory(workspace.state() / "findings", told_later);
  Campaign campaign = options.campaign;
  const auto began = support::Clock::now();
  if (!options.since.empty()) {
    campaign.keep_going = true;  // An old fault must not hide a new one.
    put_first_those_that_reach(lines_changed_since(options.since, workspace.project.repository),
                               fuzzers, campaign.seconds);
  }
  double seconds = campaign.seconds - support::seconds_since(began);
  double weight = 0;
  for (const Fuzzer& fuzzer : fuzzers) weight += fuzzer.weight;
  Findings findings(workspace, fuzzers);
  std::vector<Tally> tallies;
  for (const Fuzzer& fuzzer : fuzzers) {
    tallies.push_back({.name = fuzzer.name, .trouble = "it was interrupted"});
    if (support::is_interrupted()) continue;
    // Time that one fuzzer leaves goes to the rest. Each gets enough to start, whatever its weight.
    const auto later = static_cast<double>(fuzzers.size() - tallies.size());
    const double least = std::clamp(seconds / (later + 1), 0.5, 1.0);
    const double share =
        std::max(std::min(seconds * fuzzer.weight / weight, seconds - later * least), least);
    tallies.back() = fuzz_for(share, fuzzer, campaign, findings);
    seconds -= tallies.back().seconds;
    weight -= fuzzer.weight;
    if (!campaign.from_nothing) check_corpus(fuzzer, tallies.back(), findings);
  }
  if (!options.since.empty())
    tell_old_from_new(findings.all(), workspace, options.since, tallies.front().warnings);
  return conclude(options, tallies, findings.all());
}

}  // namespace friends4::fuzz
