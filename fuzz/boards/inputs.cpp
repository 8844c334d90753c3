// How the puzzle's inputs shrink, and how a report shows them. To cut a board's bytes, as the
// engine does, need not make the board any smaller.
#include <friends4/text.hpp>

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
#include "props/solution/check.hpp"

namespace friends4::fuzz {
namespace {

using Inputs = std::vector<std::string>;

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

class BytesFormat : public InputFormat {
 public:
  explicit BytesFormat(std::string name) : target(std::move(name)) {}

  [[nodiscard]] std::string describe(const std::string& input,
                                     std::string_view log) const override {
    return read_failure(log) + '\n' + show(input);
  }
  [[nodiscard]] virtual std::string show(const std::string& input) const {
    return test_of_target(target, input);
  }

  std::string target;
};

class BoardFormat : public BytesFormat {
 public:
  using BytesFormat::BytesFormat;

  [[nodiscard]] Inputs simpler(const std::string& input) const override {
    return mapped(props::simpler_boards(decode_board(input)),
                  [&](const Board& board) { return encode_board(board, decode_solver(input)); });
  }
  [[nodiscard]] std::string show(const std::string& input) const override {
    const Board board = decode_board(input);
    if (target == "batches")
      return "Before any shrinking:\n" + props::describe_batch(board) + BytesFormat::show(input);
    return fmt::format("The board ({}):\n\n{}\n{}", to_text(board.size()), cli::draw_board(board),
                       target == "solve" ? test_of_kernels(board) : BytesFormat::show(input));
  }
};

class LargeBoardFormat : public BytesFormat {
 public:
  LargeBoardFormat() : BytesFormat("large") {}

  [[nodiscard]] Inputs simpler(const std::string& input) const override {
    const auto large = read_large_board(input);
    return large ? mapped(simpler_large_boards(*large), &LargeBoard::line) : Inputs();
  }
  [[nodiscard]] std::string show(const std::string& input) const override {
    const auto large = read_large_board(input);
    if (!large) return BytesFormat::show(input);
    return fmt::format(
        "The board ({0}), with the flaw '{1}':\n\n  {2} generate --workload {3} --size {0} --seed "
        "{4}\n\n{5}",
        to_text(large->size), large->flaw, support::launcher(), large->workload, large->seed,
        BytesFormat::show(input));
  }
};

/// A board as text, a row to a line.
class SolutionFormat : public InputFormat {
 public:
  explicit SolutionFormat(props::SourceFile solution) : solution_(std::move(solution)) {}

  [[nodiscard]] Inputs simpler(const std::string& input) const override {
    return mapped(props::simpler_boards(board_in(input), 2),
                  [](const Board& board) { return to_text(board); });
  }
  // The properties explain a board best, unless only the fuzzer's build or limits fail on it.
  [[nodiscard]] std::string describe(const std::string& input,
                                     std::string_view log) const override {
    const props::Report report = props::check_solution(solution_, {.only_board = board_in(input)});
    if (report.failure) return report.document.text();
    return fmt::format("{}\nThe board:\n\n{}\nReplay it by fuzzing again.\n", read_failure(log),
                       cli::draw_board(board_in(input)));
  }
  [[nodiscard]] bool is_valid(const std::string& input) const override {
    try {
      return input.size() < 2 ||
             (props::is_contest_board(board_in(input)) && to_text(board_in(input)) == input);
    } catch (const std::exception&) {
      return false;
    }
  }

 private:
  // As the driver reads it.
  static Board board_in(const std::string& input) {
    return parse_boards(input.size() < 2 ? "AA\nAA" : input).at(0);
  }

  props::SourceFile solution_;
};

}  // namespace

std::shared_ptr<InputFormat> bytes_format(const std::string& target) {
  return std::make_shared<BytesFormat>(target);
}

std::shared_ptr<InputFormat> board_format(const std::string& target) {
  return std::make_shared<BoardFormat>(target);
}

std::shared_ptr<InputFormat> large_board_format() { return std::make_shared<LargeBoardFormat>(); }

std::shared_ptr<InputFormat> solution_format(const props::SourceFile& solution) {
  return std::make_shared<SolutionFormat>(solution);
}

}  // namespace friends4::fuzz
