// From an input that fails to all that a person needs to mend the fault.
#include <friends4/text.hpp>

#include <fmt/format.h>

#include "core/cli/drawing.hpp"
#include "core/support/files.hpp"
#include "core/support/installation.hpp"
#include "core/support/quoting.hpp"
#include "findings.hpp"
#include "fuzz/boards/board_bytes.hpp"
#include "fuzz/boards/large_board.hpp"
#include "fuzz/engine/libfuzzer_log.hpp"
#include "props/answers.hpp"
#include "props/model.hpp"
#include "props/shrinking.hpp"
#include "props/solution/check.hpp"

namespace friends4::fuzz {
namespace {

// As the driver reads it.
Board solutions_board(const std::string& input) {
  return parse_boards(input.empty() ? "AA\nAA" : input).at(0);
}

// libFuzzer's own minimiser shortens the bytes, which need not make the board any smaller.
std::vector<std::string> simpler_inputs(const Fuzzer& fuzzer, const std::string& input) {
  std::vector<std::string> inputs;
  if (fuzzer.solution) {
    for (const Board& board : props::simpler_boards(solutions_board(input), 2))
      inputs.push_back(to_text(board));
    return inputs;
  }
  if (fuzzer.takes_boards) {
    for (const Board& board : props::simpler_boards(decode_board(input)))
      inputs.push_back(encode_board(board, decode_solver(input)));
    return inputs;
  }
  if (const auto large = read_large_board(input); large && fuzzer.takes_large_boards) {
    for (const LargeBoard& simpler : simpler_large_boards(*large)) inputs.push_back(simpler.line());
    return inputs;
  }
  for (std::size_t count = (input.size() + 1) / 2; count > 0 && inputs.size() < 500; count /= 2) {
    for (std::size_t first = 0; first < input.size(); first += count)
      inputs.push_back(std::string(input).erase(first, count));
  }
  return inputs;
}

std::optional<std::string> first_with_cause(const Fuzzer& fuzzer,
                                            const std::vector<std::string>& inputs,
                                            const std::string& cause,
                                            support::Clock::time_point end) {
  const support::ScratchFolder scratch;
  std::vector<std::filesystem::path> files;
  for (const std::string& input : inputs) {
    files.push_back(scratch / std::to_string(files.size()));
    support::write_file(files.back(), input);
  }
  for (std::size_t next = 0; support::Clock::now() < end; ++next) {
    const auto failure = fuzzer.first_failure(std::span(files).subspan(next));
    if (!failure) break;
    next += failure->index;
    if (read_cause(failure->log) == cause) return inputs[next];
  }
  return std::nullopt;
}

std::string string_literal(std::string_view bytes) {
  std::string text;
  for (const char c : bytes) {
    const bool plain = c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '?';
    text += plain       ? std::string(1, c)
            : c == '\n' ? "\\n"
                        : fmt::format("\\{:03o}", static_cast<unsigned char>(c));
  }
  return fmt::format("std::string(\"{}\", {})", text, bytes.size());
}

std::string test_of_kernels(const Board& board) {
  const model::Game right = model::play(board.to_rows());
  return fmt::format(R"(A test for core/tests/solve_test.cpp:

TEST(Representations, SolveABoardThatFuzzingFound) {{
  const Board board = Board::from_rows({{{}}});
  const Played expected{{{{{}, {}}}, Board::from_rows({{{}}})}};
  for (const Representation& build : representation_builds()) {{
    if (!build.fits(board.size())) continue;
    EXPECT_EQ(play(board, build), expected) << build.name;
  }}
}}
)",
                     cli::quoted_rows(board), right.removed, right.rounds,
                     cli::quoted_rows(Board::from_rows(right.rows)));
}

std::string test_of_target(const Fuzzer& fuzzer, std::string_view input) {
  return fmt::format(R"(A test, for a program that links fuzz/targets/{}.cpp. Copying the file to
fuzz/corpus/{}/ makes it a test too.

TEST(Fuzz, SurvivesAnInputThatFuzzingFound) {{
  friends4::fuzz::check_input({});
}}
)",
                     fuzzer.name, fuzzer.name, string_literal(input));
}

std::string describe_input(const Fuzzer& fuzzer, const std::string& input) {
  if (const auto large = read_large_board(input); large && fuzzer.takes_large_boards)
    return fmt::format(
        "The board ({0}), with the flaw '{1}':\n\n  {2} generate --workload {3} --size {0} --seed "
        "{4}\n\n{5}",
        to_text(large->size), large->flaw, support::launcher(), large->workload, large->seed,
        test_of_target(fuzzer, input));
  if (!fuzzer.takes_boards) return test_of_target(fuzzer, input);
  const Board board = decode_board(input);
  if (fuzzer.name == "batches")
    return "Before any shrinking:\n" + props::describe_batch(board) + test_of_target(fuzzer, input);
  return fmt::format(
      "The board ({}):\n\n{}\n{}", to_text(board.size()), cli::draw_board(board),
      fuzzer.name == "solve" ? test_of_kernels(board) : test_of_target(fuzzer, input));
}

// The properties explain a board best, unless only the fuzzer's build or limits fail on it.
std::string describe_solution(const props::SourceFile& solution, const Board& board,
                              std::string_view log) {
  const props::Report report = props::check_solution(solution, {.only_board = board});
  if (report.failure) return report.document.text();
  return fmt::format("{}\nThe board:\n\n{}", read_failure(log), cli::draw_board(board));
}

}  // namespace

std::string minimise(Fuzzer fuzzer, std::string input, const std::string& cause) {
  // Or each step would take the whole limit. The caller runs the result under the real one.
  if (cause.starts_with("timeout")) fuzzer.start.arguments.emplace_back("-timeout=1");
  const auto end = support::Clock::now() + std::chrono::seconds(30);
  while (auto simpler = first_with_cause(fuzzer, simpler_inputs(fuzzer, input), cause, end))
    input = std::move(*simpler);
  return input;
}

std::string describe_finding(const Fuzzer& fuzzer, const std::filesystem::path& file,
                             std::string_view log) {
  const std::string input = support::read_file(file);
  if (fuzzer.solution) return describe_solution(*fuzzer.solution, solutions_board(input), log);
  return fmt::format("{}{}\n{}\nReplay: {} fuzz replay {}\n", read_failure(log),
                     lacks_symbols(log)
                         ? "For names and lines in this trace, install llvm-symbolizer (apt-get "
                           "install llvm), or name it in ASAN_SYMBOLIZER_PATH.\n"
                         : "",
                     describe_input(fuzzer, input), support::launcher(),
                     support::shell_word(std::filesystem::proximate(file).string()));
}

}  // namespace friends4::fuzz
