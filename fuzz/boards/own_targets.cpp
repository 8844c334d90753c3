#include <fmt/format.h>

#include "board_bytes.hpp"
#include "boards.hpp"
#include "fuzz/engine/corpus.hpp"
#include "fuzz/engine/oss_fuzz.hpp"
#include "props/answers.hpp"
#include "props/checkout.hpp"

namespace friends4::fuzz {
namespace {

// Checks the corpus on the optimised library that this program links, since the fuzzers test only
// a build at -O1 with sanitizers. It runs in a child process, so that a crash can be reported.
std::optional<Failure> replay_on_shipped_code(const Files& corpus) {
  const auto check_all = [&] {
    const std::vector<Representation> builds = representation_builds();
    for (const fs::path& file : corpus) {
      const Board board = decode_board(read_if_there(file).value_or(""));
      fmt::print("Replay: {} props --board {}\n", support::launcher(),
                 props::one_line(board.to_rows()));
      std::fflush(stdout);  // The last line names the board, even after a crash.
      if (props::check_answers(builds, board) || props::check_interface(board)) return 1;
    }
    return 0;
  };
  const support::Exit exit = support::Process(check_all).finish(support::tool_timeout);
  if (exit.succeeded()) return std::nullopt;
  const std::string last_line = exit.out.substr(exit.out.rfind('\n', exit.out.size() - 2) + 1);
  return Failure{last_line,
                 "the optimised library fails on an input that passed under the sanitizers"};
}

}  // namespace

void adapt_own_target(Fuzzer& fuzzer) {
  constexpr std::string_view prefix = "fuzz-";
  constexpr const char* symbol = "friends44fuzz11check_input";  // Our `check_input`, mangled.
  if (!fuzzer.name.starts_with(prefix) || !file_contains_any(fuzzer.program(), {symbol})) return;
  fuzzer.name.erase(0, prefix.size());
  if (const auto root = props::find_checkout()) {
    const fs::path seeds = *root / "fuzz/corpus" / fuzzer.name;
    if (fuzzer.seeds.empty()) fuzzer.seeds.push_back(seeds);
    const std::string dictionary = seeds.string() + ".dict";
    if (fs::exists(dictionary)) fuzzer.flags.insert(fuzzer.flags.begin(), "-dict=" + dictionary);
  }
  // With thousands of edges, libFuzzer's entropic schedule took three quarters of the time.
  fuzzer.flags.emplace_back("-entropic=0");
  fuzzer.replay_variables["FRIENDS4_EVERY_SOLVER"] = "1";
  fuzzer.default_max_length = 2048;
  fuzzer.format = bytes_format(fuzzer.name);

  // A board target describes itself in two lines, such as "takes boards..." and "runs AVX2 SSE4".
  support::Command help = fuzzer.command({"-help=1"});
  help.environment["FRIENDS4_DESCRIBE"] = "1";
  const std::string description = support::run(help).out;
  for (const std::string& line : support::split(description)) {
    if (line.starts_with("runs ")) fuzzer.instruction_sets = support::split(line.substr(5), ' ');
  }
  if (description.starts_with("takes boards")) {
    fuzzer.format = board_format(fuzzer.name);
    fuzzer.default_max_length = longest_input;
    // A kernel's fault would otherwise count once in each target that takes boards.
    fuzzer.target_blamed_first = "solve";
  } else if (description.starts_with("takes large boards")) {
    fuzzer.format = large_board_format();
    fuzzer.flags.emplace_back("-timeout=120");
    fuzzer.uses_stored_inputs = false;  // To replay old ones would take all its time.
    fuzzer.weight = 3;
  }
  if (fuzzer.name == "solve") {
    fuzzer.weight = 18;  // The kernels are the hardest code, so they get two thirds of the time.
    fuzzer.check_corpus = replay_on_shipped_code;
  }
}

}  // namespace friends4::fuzz
