// friends4 fuzz, on the library's own targets.
#include <fmt/format.h>

#include "core/support/files.hpp"
#include "core/support/installation.hpp"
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

// The kernels are the hardest code, so `solve` has twice the time of the others together.
double share_of_time(const Fuzzer& fuzzer, const std::vector<Fuzzer>& all) {
  const auto count = static_cast<double>(all.size());
  if (all.front().name != "solve" || all.size() == 1) return 1 / count;
  return fuzzer.name == "solve" ? 2.0 / 3 : 1 / (3 * (count - 1));
}

}  // namespace

int fuzz_command(const Workspace& workspace, const std::vector<std::string>& targets,
                 const Campaign& campaign) {
  const std::vector<Fuzzer> fuzzers = workspace.fuzzers(targets);
  Findings findings(workspace.folder("findings"), fuzzers);
  std::vector<Tally> tallies;
  for (const Fuzzer& fuzzer : fuzzers) {
    Tally& tally = tallies.emplace_back(
        fuzz_for(campaign.seconds * share_of_time(fuzzer, fuzzers), fuzzer, campaign, findings));
    if (fuzzer.name != "solve" || !tally.causes.empty() || campaign.from_nothing) continue;
    if (const std::optional<Finding> finding = replay_on_shipped_code(fuzzer))
      tally.causes.insert(findings.add(*finding).cause);
  }
  return conclude(campaign, tallies, findings);
}

}  // namespace friends4::fuzz
