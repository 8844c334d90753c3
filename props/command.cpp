#include "command.hpp"

#include <fmt/format.h>

#include <sstream>

#include "isolation.hpp"
#include "programs/drawing.hpp"
#include "programs/errors.hpp"
#include "programs/installation.hpp"
#include "programs/json_file.hpp"
#include "programs/table.hpp"
#include "programs/terminal.hpp"
#include "solution_check.hpp"

namespace friends4::props {
namespace {

using programs::write_stdout;

/// Counts the cases in each class, and shows the progress.
class Census {
 public:
  explicit Census(int planned) : planned_(planned) {}

  void add(const Board& board) {
    const std::vector<BoardClass> classes = classes_of(board);
    counts_.resize(classes.size());
    for (std::size_t index = 0; index < classes.size(); ++index) {
      counts_[index] = {classes[index].name,
                        counts_[index].second + (classes[index].holds ? 1 : 0)};
    }
    progress_.show(static_cast<double>(++cases_) / planned_, "checking boards");
  }

  [[nodiscard]] int cases() const { return cases_; }

  [[nodiscard]] std::string shares() const {
    programs::Table table({"class of board", ">share"});
    for (const auto& [name, count] : counts_)
      table.add({std::string(name), fmt::format("{:.1f}%", 100.0 * count / cases_)});
    return table.text();
  }

 private:
  int planned_;
  int cases_ = 0;
  std::vector<std::pair<std::string_view, int>> counts_;
  programs::Progress progress_;
};

struct Result {
  int cases = 1;
  std::optional<Failure> failure;
  std::string text;
  bool keeps_state = false;
};

Board board_from_option(const std::string& text) {
  std::vector<std::string> rows;
  std::istringstream parts(text);
  for (std::string row; std::getline(parts, row, '/');) rows.push_back(row);
  return Board::from_rows(rows);
}

Result run_cases(const Options& options, Limits limits, const Judge& judge) {
  SearchPlan plan{options.seed, options.cases, limits};
  if (!options.board.empty()) {
    plan.cases = 1;
    plan.only_board = board_from_option(options.board);
    if (limits == Limits::contest && !programs::is_contest_board(*plan.only_board)) {
      throw std::invalid_argument("--board: a solution takes only full boards of 2 to 30 a side");
    }
  }
  Census census(plan.cases);
  plan.on_case = [&](const Board& board) { census.add(board); };
  const std::optional<Failure> failure = search(plan, judge);
  return {census.cases(), failure, options.board.empty() ? census.shares() + "\n" : ""};
}

std::string replay_line(const Options& options, const Board& board) {
  const std::string solution =
      options.solution.empty() ? "" : " --solution " + programs::shell_word(options.solution);
  return fmt::format("\nReplay: {} props{} --board {}\n", programs::launcher(), solution,
                     one_line(board.to_rows()));
}

std::string failure_text(const Failure& failure, int cases) {
  const Violation& broken = failure.violation;
  return fmt::format(
      "FAILED in case {}: {} breaks \"{}\" on this {} board:\n\n{}\n  expected: {}\n  got:      "
      "{}\n",
      cases, broken.subject, broken.law, to_text(failure.board.size()),
      programs::draw_board(failure.board), broken.expected, broken.got);
}

Result check_solution(const Options& options) {
  SolutionCheck check(options.solution);
  const Judge judge = [&](const Board& board) { return check.judge(board); };
  Result result = run_cases(options, Limits::contest, judge);
  if (result.failure && !check.confirm(*result.failure)) {
    result = run_cases(options, Limits::contest, judge);
    if (result.failure) check.confirm(*result.failure);
  }
  if (result.failure) {
    result.text = check.describe(*result.failure);
    return result;
  }
  result.text = fmt::format("Passed: {} is right on {}.\n", programs::printable(options.solution),
                            options.board.empty()
                                ? fmt::format("{} boards from seed {}", result.cases, options.seed)
                                : "that board");
  result.keeps_state = options.board.empty() && check.keeps_state(options.seed);
  if (result.keeps_state) {
    result.text +=
        "Warning: it goes wrong when it is called again, because globals survive from an earlier "
        "call. The judge starts each case afresh, so it passes there.\n";
  }
  return result;
}

Result check_library(const Options& options) {
  std::vector<std::string> names;
  for (const Representation& subject : subjects()) names.push_back(subject.name);
  Result result = run_cases(options, Limits::library, check_in_isolation);
  Enumeration small;
  if (options.board.empty() && !result.failure)
    result.failure = search_deep_boards(options.seed, options.cases / 10 + 1);
  if (options.board.empty() && !result.failure) {
    programs::Progress progress;
    progress.show(1, "checking every small board");
    small = check_all_small_boards(options.small_cells);
    result.failure = small.failure;
  }
  if (result.failure) {
    result.text = failure_text(*result.failure, result.cases);
    return result;
  }
  result.text += fmt::format("Checked {}.\n", programs::list_in_words(names));
  result.text +=
      options.board.empty()
          ? fmt::format(
                "Passed: {} boards from seed {}, and all {} two-colour boards of up to {} cells.\n",
                result.cases, options.seed, small.boards, options.small_cells)
          : "Passed.\n";
  return result;
}

programs::Json number_or_text(const std::string& text) {
  const programs::Json parsed = programs::Json::parse(text, nullptr, /*allow_exceptions=*/false);
  return parsed.is_number() ? parsed : programs::Json(text);
}

}  // namespace

int props_command(Options options) {
  programs::require_writable(options.json_file);
  if (options.cases == 0) options.cases = options.solution.empty() ? 4000 : 1000;
  const Result result = options.solution.empty() ? check_library(options) : check_solution(options);
  write_stdout(result.text + (result.failure ? replay_line(options, result.failure->board) : ""));

  programs::Json json{{"passed", !result.failure}, {"seed", options.seed}, {"cases", result.cases}};
  if (!options.solution.empty()) json["keeps_state"] = result.keeps_state;
  if (result.failure) {
    const Violation& broken = result.failure->violation;
    json.update({{"board", result.failure->board.to_rows()},
                 {"expected", number_or_text(broken.expected)},
                 {"got", number_or_text(broken.got)},
                 {"property", broken.law},
                 {"subject", broken.subject}});
  }
  programs::write_json(options.json_file, "friends4 props", json);
  return result.failure ? programs::exit_finding : programs::exit_ok;
}

}  // namespace friends4::props
