// How the inputs of our own targets shrink, and how a report shows them. Cutting out bytes, as the
// engine does, need not make a board any smaller.
#include <fmt/format.h>

#include "board_bytes.hpp"
#include "boards.hpp"
#include "core/cli/drawing.hpp"
#include "core/support/installation.hpp"
#include "core/support/mapped.hpp"
#include "large_board.hpp"
#include "props/answers.hpp"
#include "props/model.hpp"
#include "props/shrinking.hpp"

namespace friends4::fuzz {
namespace {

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

std::string test_of_target(const std::string& target, std::string_view input) {
  return fmt::format(R"(A test, for a program that links fuzz/targets/{}.cpp. Copying the file to
fuzz/corpus/{}/ makes it a test too.

TEST(Fuzz, SurvivesAnInputThatFuzzingFound) {{
  friends4::fuzz::check_input(std::string({}, {}));
}}
)",
                     target, target, string_literal(input), input.size());
}

std::string show_board(const std::string& target, const std::string& input) {
  const Board board = decode_board(input);
  if (target == "batches")
    return "Before any shrinking:\n" + props::describe_batch(board) + test_of_target(target, input);
  return fmt::format("The board ({}):\n\n{}\n{}", to_text(board.size()), cli::draw_board(board),
                     target == "solve" ? test_of_kernels(board) : test_of_target(target, input));
}

Strings simpler_board_inputs(const std::string& input) {
  return mapped(props::simpler_boards(decode_board(input)),
                [&](const Board& board) { return encode_board(board, decode_solver(input)); });
}

std::string describe_large_board(const std::string& input, const std::string& report) {
  const std::optional<LargeBoard> large = read_large_board(input);
  if (!large) return report + '\n' + test_of_target("large", input);
  const std::string size = to_text(large->size);
  return fmt::format(
      "{}\nThe board ({}), with the flaw '{}':\n\n"
      "  {} generate --workload {} --size {} --seed {}\n\n{}",
      report, size, large->flaw, support::launcher(), large->workload, size, large->seed,
      test_of_target("large", input));
}

Strings simpler_large_boards(const std::string& input) {
  const std::optional<LargeBoard> large = read_large_board(input);
  if (!large) return {};
  std::vector<LargeBoard> simpler;
  if (large->workload != "random-1") simpler.emplace_back(*large).workload = "random-1";
  if (large->flaw != "whole") simpler.emplace_back(*large).flaw = "whole";
  for (int less = max_side / 2; less > 0; less /= 2) {
    if (large->size.rows > less) simpler.emplace_back(*large).size.rows -= less;
    if (large->size.columns > less) simpler.emplace_back(*large).size.columns -= less;
  }
  return mapped(simpler, &LargeBoard::line);
}

}  // namespace

InputFormat bytes_format(const std::string& target) {
  return {.describe = [=](const std::string& input, const std::string& report) {
    return report + '\n' + test_of_target(target, input);
  }};
}

InputFormat board_format(const std::string& target) {
  return {simpler_board_inputs, [=](const std::string& input, const std::string& report) {
            return report + '\n' + show_board(target, input);
          }};
}

InputFormat large_board_format() { return {simpler_large_boards, describe_large_board}; }

}  // namespace friends4::fuzz
