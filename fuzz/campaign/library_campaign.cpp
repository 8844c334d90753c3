// friends4 fuzz, on the library's own targets.
#include <fmt/format.h>

#include <future>

#include "core/support/files.hpp"
#include "core/support/installation.hpp"
#include "core/support/terminal.hpp"
#include "fuzz/boards/board_bytes.hpp"
#include "fuzz/commands.hpp"
#include "props/answers.hpp"

namespace friends4::fuzz {
namespace {

// The fuzzers are built at -O1 with sanitizers. This program has the library as it ships.
std::optional<Finding> replay_on_shipped_code(const Fuzzer& fuzzer) {
  const auto check_all = [&] {
    const std::vector<Representation> builds = representation_builds();
    for (const std::filesystem::path& file : files_in(fuzzer.corpus)) {
      const Board board = decode_board(support::read_file(file));
      fmt::print("Replay: {} props --board {}\n", support::launcher(),
                 props::one_line(board.to_rows()));
      std::fflush(stdout);  // The last line names the board, even after a crash.
      if (props::check_answers(builds, board) || props::check_interface(board)) return 1;
    }
    return 0;
  };
  const support::Exit exit = support::Process(check_all).finish(support::tool_timeout);
  if (exit.succeeded()) return std::nullopt;
  return Finding{
      .cause = "the optimised library fails on an input that passed under the sanitizers",
      .target = fuzzer.name,
      .report = exit.out.substr(exit.out.rfind('\n', exit.out.size() - 2) + 1)};
}

// The kernels are the hardest code, so `solve` has twice the time of the others together. Among
// those, `large` counts as three, since its runs are long.
double share_of_time(const std::string& target, const std::vector<std::string>& all) {
  const auto weight = [](const std::string& name) { return name == "large" ? 3.0 : 1.0; };
  double others = 0;
  for (const std::string& name : all) others += name == "solve" ? 0 : weight(name);
  if (all.front() != "solve") return weight(target) / others;
  if (all.size() == 1) return 1;
  return target == "solve" ? 2.0 / 3 : weight(target) / others / 3;
}

}  // namespace

int fuzz_command(const Workspace& workspace, const std::vector<std::string>& targets,
                 const Campaign& campaign) {
  const std::vector<std::string> names = Workspace::targets(targets);
  workspace.require(names);
  const std::vector<Fuzzer> first = workspace.fuzzers({names.front()});
  auto others = std::async(std::launch::async, [&, quiet = workspace]() mutable {
    quiet.builds_quietly = true;
    return quiet.fuzzers({names.begin() + 1, names.end()});
  });

  Findings findings(workspace.folder("findings"), first);
  std::vector<Tally> tallies;
  const auto fuzz = [&](const Fuzzer& fuzzer) {
    tallies.push_back(
        fuzz_for(campaign.seconds * share_of_time(fuzzer.name, names), fuzzer, campaign, findings));
  };
  fuzz(first.front());
  if (others.wait_for(std::chrono::seconds(1)) != std::future_status::ready)
    support::note("Building the other targets");
  try {
    for (const Fuzzer& fuzzer : others.get()) fuzz(fuzzer);
  } catch (const std::runtime_error&) {
    if (!findings.all().empty()) conclude(campaign, tallies, findings);
    throw;
  }
  if (names.front() == "solve" && tallies.front().causes.empty() && !campaign.from_nothing) {
    if (const std::optional<Finding> finding = replay_on_shipped_code(first.front()))
      tallies.front().causes.insert(findings.add(*finding).cause);
  }
  return conclude(campaign, tallies, findings);
}

}  // namespace friends4::fuzz
