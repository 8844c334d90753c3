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

std::string unit_test_for_board(const Board& board) {
  const model::Game expected = model::play(board.to_rows());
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
                     cli::quoted_rows(board), expected.removed, expected.rounds,
                     cli::quoted_rows(Board::from_rows(expected.rows)));
}

std::string unit_test_for(const std::string& target, std::string_view input) {
  return fmt::format(R"(A test, for a program that links fuzz/targets/{}.cpp. Copying the file to
fuzz/corpus/{}/ makes it a test too.

TEST(Fuzz, SurvivesAnInputThatFuzzingFound) {{
  friends4::fuzz::check_input(std::string({}, {}));
}}
)",
                     target, target, string_literal(input), input.size());
}

std::string describe_board(const std::string& target, const std::string& input,
                           const std::string& report) {
  const Board board = decode_board(input);
  const auto test = target == "solve" ? unit_test_for_board(board) : unit_test_for(target, input);
  if (target == "batches")
    return report + "\nBefore any shrinking:\n" + props::describe_batch(board) + test;
  return fmt::format("{}\nThe board ({}):\n\n{}\n{}", report, to_text(board.size()),
                     cli::draw_board(board), test);
}

Strings simpler_board_inputs(const std::string& input) {
  return mapped(props::simpler_boards(decode_board(input)),
                [&](const Board& board) { return encode_board(board, decode_solver(input)); });
}

std::string describe_large_board(const std::string& input, const std::string& report) {
  const std::optional<LargeBoard> large = read_large_board(input);
  if (!large) return report + '\n' + unit_test_for("large", input);
  const std::string size = to_text(large->size);
  return fmt::format(
      "{}\nThe board ({}), with the flaw '{}':\n\n"
      "  {} generate --workload {} --size {} --seed {}\n\n{}",
      report, size, large->flaw, support::launcher(), large->workload, size, large->seed,
      unit_test_for("large", input));
}

// Returns variants that each change one thing: one colour, no flaw, or fewer rows or columns.
Strings simpler_large_boards(const std::string& input) {
  const std::optional<LargeBoard> large = read_large_board(input);
  if (!large) return {};
  std::vector<LargeBoard> simpler;
  const auto add_copy = [&]() -> LargeBoard& { return simpler.emplace_back(*large); };
  if (large->workload != "random-1") add_copy().workload = "random-1";
  if (large->flaw != "whole") add_copy().flaw = "whole";
  for (int cut = max_side / 2; cut > 0; cut /= 2) {
    if (large->size.rows > cut) add_copy().size.rows -= cut;
    if (large->size.columns > cut) add_copy().size.columns -= cut;
  }
  return mapped(simpler, &LargeBoard::line);
}

}  // namespace

InputFormat bytes_format(const std::string& target) {
  return {.describe = [=](const std::string& input, const std::string& report) {
    return report + '\n' + unit_test_for(target, input);
  }};
}

InputFormat board_format(const std::string& target) {
  return {simpler_board_inputs, std::bind_front(describe_board, target)};
}

InputFormat large_board_format() { return {simpler_large_boards, describe_large_board}; }

}  // namespace friends4::fuzz
