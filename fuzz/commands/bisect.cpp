#include <fmt/format.h>

#include "commands.hpp"
#include "core/project/bracket.hpp"
#include "core/project/build.hpp"
#include "core/project/git.hpp"
#include "core/support/json_file.hpp"
#include "core/support/mapped.hpp"
#include "core/support/terminal.hpp"
#include "fuzz/engine/inputs_by_target.hpp"

namespace friends4::fuzz {
namespace {

// Replays the input at the revision `bad`, and returns the fault of the first target that fails.
Finding find_fault(const Workspace& workspace, const std::string& input, const std::string& bad) {
  const std::vector<Fuzzer> fuzzers = workspace.build_fuzzers_at(bad, {});
  FilesByTarget owners;
  assign_inputs_to_targets(input, fuzzers, owners);
  for (const auto& [target, files] : owners) {
    if (const auto failure = find_fuzzer(fuzzers, target)->replay(input))
      return {failure->cause, target, failure->report, input};
  }
  throw std::invalid_argument(fmt::format("{} does not fail on {}", input, bad));
}

// Builds the commit and replays the reproducer. The commit is bad if it has the same kind of fault.
Judgement judge(const Workspace& workspace, const Finding& fault, const Commit& commit) {
  const auto announce = [&](Judgement judgement, const std::string& what) {
    support::note(fmt::format("{}: {}", commit.title(), what));
    return judgement;
  };
  try {
    const std::vector<Fuzzer> fuzzers = workspace.build_fuzzers_at(commit.id, {fault.target});
    const Fuzzer* const fuzzer = find_fuzzer(fuzzers, fault.target);
    if (fuzzer == nullptr) return announce(Judgement::unknown, "has no such target, skipped");
    const std::optional<Failure> failure = fuzzer->replay(fault.reproducer);
    if (!failure) return announce(Judgement::good, "passes");
    const std::string kind = kind_of_fault(failure->cause);
    if (kind == kind_of_fault(fault.cause)) return announce(Judgement::bad, failure->cause);
    // A leak means that the input ran to its end without our fault. Other faults may hide ours.
    return announce(kind == "leak" ? Judgement::good : Judgement::unknown,
                    "has another fault, " + failure->cause);
  } catch (const BuildFailed&) {
    return announce(Judgement::unknown, "does not build, skipped");
  }
}

// Returns the commits that may be the first to fail. The range starts good and ends bad. If it
// narrows to a merge, the search goes on in the merged branch.
std::vector<Commit> bisect_to_suspects(const std::vector<Commit>& range, const Workspace& workspace,
                                       const Finding& fault) {
  const auto test = [&](const Commit& commit) { return judge(workspace, fault, commit); };
  const Bracket found = bisect({0, range.size() - 1}, [&](auto at) { return test(range[at]); });
  if (found.bad == found.good + 1) {
    for (const auto& branch : merged_branches(workspace.project, range[found.bad].id)) {
      if (test(branch.back()) == Judgement::bad && test(branch.front()) == Judgement::good)
        return bisect_to_suspects(branch, workspace, fault);
    }
  }
  return {&range[found.good] + 1, &range[found.bad] + 1};  // After the good one, up to the bad one.
}

}  // namespace

int bisect_command(const Options& options, const std::string& input, const std::string& good,
                   const std::string& bad) {
  options.outputs.claim({input});
  support::open_file(input);  // Throws before the long builds if the file is unreadable.
  const Workspace workspace = open_workspace(options.workspace);
  if (!workspace.settings.prebuilt.empty())
    throw std::invalid_argument("bisect builds revisions, so it needs --target or --build");
  const std::vector<Commit> range = commits_between(workspace.project, good, bad);
  const Finding fault = find_fault(workspace, input, bad);
  if (judge(workspace, fault, range.front()) != Judgement::good)
    throw std::invalid_argument(input + " does not pass on " + good +
                                "; name a revision that builds, and is before the fault");

  const std::vector<Commit> suspects = bisect_to_suspects(range, workspace, fault);
  const bool is_found = suspects.size() == 1;
  support::Document document;
  document.headline(fmt::format("In {}, the {} starts at{}:", fault.target, fault.cause,
                                is_found ? "" : " one of these, which cannot be told apart"));
  for (const Commit& each : suspects) document.item(each.title());
  options.outputs.publish("fuzz bisect", document,
                          {{"commit", is_found ? support::Json(suspects[0].id) : support::Json()},
                           {"candidates", mapped(suspects, &Commit::id)},
                           {"target", fault.target},
                           {"cause", fault.cause}});
  return support::exit_finding;
}

}  // namespace friends4::fuzz
