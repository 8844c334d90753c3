// friends4 fuzz bisect
#include <fmt/format.h>

#include "commands.hpp"
#include "core/project/bracket.hpp"
#include "core/project/build.hpp"
#include "core/project/git.hpp"
#include "core/support/json_file.hpp"
#include "core/support/terminal.hpp"
#include "fuzz/engine/sorting.hpp"

namespace friends4::fuzz {
namespace {

class InputHistory {
 public:
  /// Takes the first target on which the input fails at `bad`.
  InputHistory(const Workspace& workspace, const std::string& input, const std::string& bad)
      : workspace_(workspace), input_(input) {
    const std::vector<Fuzzer> fuzzers = workspace.fuzzers_at(bad, {});
    FilesByTarget owners;
    sort_stored_inputs(input, fuzzers, owners);
    for (const auto& [name, files] : owners) {
      const support::Exit exit = find_fuzzer(fuzzers, name)->replay(input);
      if (exit.succeeded()) continue;
      target = name;
      cause = read_cause(exit.err);
      return;
    }
    throw std::invalid_argument(fmt::format("{} does not fail on {}", input, bad));
  }

  [[nodiscard]] Judgement judge(const Commit& commit) const {
    const auto tell = [&](Judgement judgement, const std::string& what) {
      support::note(fmt::format("{}: {}", commit.title(), what));
      return judgement;
    };
    try {
      const std::vector<Fuzzer> fuzzers = workspace_.fuzzers_at(commit.id, {target});
      const Fuzzer* const fuzzer = find_fuzzer(fuzzers, target);
      if (fuzzer == nullptr) return tell(Judgement::unknown, "has no such target, skipped");
      const support::Exit exit = fuzzer->replay(input_);
      if (exit.succeeded()) return tell(Judgement::good, "passes");
      const std::string own = read_cause(exit.err);
      if (kind_in(own) == kind_in(cause)) return tell(Judgement::bad, own);
      // A leak is found after the input has run. Any other fault may have hidden ours.
      return tell(kind_in(own) == "leak" ? Judgement::good : Judgement::unknown,
                  "has another fault, " + own);
    } catch (const BuildFailed&) {
      return tell(Judgement::unknown, "does not build, skipped");
    }
  }

  /// The commits that may be the first to fail. The range starts good and ends bad.
  [[nodiscard]] std::vector<Commit> suspects_in(const std::vector<Commit>& range) const {
    const Bracket found =
        bisect({0, range.size() - 1}, [&](std::size_t index) { return judge(range[index]); });
    if (found.bad == found.good + 1) {
      for (const auto& branch : merged_branches(workspace_.project, range[found.bad].id)) {
        if (judge(branch.back()) == Judgement::bad && judge(branch.front()) == Judgement::good)
          return suspects_in(branch);
      }
    }
    return {&range[found.good] + 1, &range[found.bad] + 1};
  }

  std::string target;
  std::string cause;

 private:
  const Workspace& workspace_;
  std::string input_;
};

}  // namespace

int bisect_command(const Options& options, const std::string& input, const std::string& good,
                   const std::string& bad) {
  options.outputs.claim({input});
  support::open_file(input);
  const Workspace workspace = open_workspace(options.workspace);
  if (!workspace.settings.prebuilt.empty())
    throw std::invalid_argument("bisect builds revisions, so it needs --target or --build");
  const std::vector<Commit> range = commits_between(workspace.project, good, bad);
  const InputHistory history(workspace, input, bad);
  if (history.judge(range.front()) != Judgement::good)
    throw std::invalid_argument(
        fmt::format("{} does not pass on {}; name a revision that builds, and is before the fault",
                    input, good));

  const std::vector<Commit> suspects = history.suspects_in(range);
  const bool is_found = suspects.size() == 1;
  support::Document document;
  document.headline(fmt::format("In {}, the {} starts at{}:", history.target, history.cause,
                                is_found ? "" : " one of these, which cannot be told apart"));
  support::Json candidates = support::Json::array();
  for (const Commit& each : suspects) {
    document.item(each.title());
    candidates.push_back(each.id);
  }
  options.outputs.publish("fuzz bisect", document,
                          {{"commit", is_found ? candidates[0] : support::Json()},
                           {"candidates", candidates},
                           {"target", history.target},
                           {"cause", history.cause}});
  return support::exit_finding;
}

}  // namespace friends4::fuzz
