#include "library_check.hpp"

#include <fmt/core.h>

#include "core/cli/drawing.hpp"
#include "core/support/installation.hpp"
#include "core/support/process/shared_memory.hpp"
#include "core/support/table.hpp"
#include "core/support/terminal.hpp"
#include "enumeration.hpp"

namespace friends4::props {
namespace {

Report explained(Report report) {
  const Failure& failure = *report.failure;
  const Violation& broken = failure.violation;
  report.text = fmt::format(
      "FAILED in case {}: {} breaks \"{}\" on this {} board:\n\n{}\n"
      "  expected: {}\n  got:      {}\n\n{}Replay: {} props --board {}\n",
      report.cases, broken.subject, broken.law, to_text(failure.board.size()),
      cli::draw_board(failure.board), broken.expected, broken.got, broken.details,
      support::launcher(), one_line(failure.board.to_rows()));
  return report;
}

/// Every two-colour board of up to so many cells, by number.
class SmallBoards {
 public:
  explicit SmallBoards(int most_cells) {
    for (int cells = 1; cells <= most_cells; ++cells) {
      for (int rows = 1; rows <= cells; ++rows) {
        if (cells % rows != 0) continue;
        sizes_.push_back({rows, cells / rows});
        count_ += boards_of(sizes_.back());
      }
    }
  }

  [[nodiscard]] std::size_t count() const { return count_; }

  Board operator[](std::size_t number) const {
    auto size = sizes_.begin();
    for (; number >= boards_of(*size); ++size) number -= boards_of(*size);
    std::vector<Cell> cells(size->area());
    for (std::size_t index = 0; index < cells.size(); ++index) cells[index] = (number >> index) & 1;
    return Board::from_cells(*size, cells);
  }

 private:
  static std::size_t boards_of(Size size) { return std::size_t{1} << size.area(); }

  std::vector<Size> sizes_;
  std::size_t count_ = 0;
};

/// How many of the boards were of each hard class.
class Census {
 public:
  void add(const Board& board) {
    const std::vector<BoardClass> classes = classes_of(board);
    counts_.resize(classes.size());
    for (std::size_t index = 0; index < classes.size(); ++index)
      counts_[index] = {classes[index].name,
                        counts_[index].second + (classes[index].holds ? 1 : 0)};
    ++boards_;
  }

  [[nodiscard]] double boards() const { return boards_; }

  [[nodiscard]] std::string table() const {
    support::Table shares({"class of board", ">share"});
    for (const auto& [name, count] : counts_)
      shares.add({std::string(name), fmt::format("{:.1f}%", 100 * count / boards_)});
    return shares.text();
  }

 private:
  std::vector<std::pair<std::string_view, int>> counts_;
  double boards_ = 0;
};

std::string checked_line(std::span<const Representation> solvers) {
  std::vector<std::string> names;
  for (const Representation& solver : solvers) names.push_back(solver.name);
  return fmt::format("Checked {}.\n", support::list_in_words(names));
}

Report check_one_board(std::span<const Representation> solvers, const Board& board) {
  Report report = search({.only_board = board},
                         std::bind_front(check_in_isolation, solvers, std::span<long>()));
  if (report.failure) return explained(report);
  report.text = checked_line(solvers) + "Passed.\n";
  return report;
}

}  // namespace

Report report_on_failing(std::span<const Representation> solvers, const Board& board) {
  Report report = check_one_board(solvers, board);
  if (report.failure) return report;
  report.failure = Failure{board, {"a failure repeats", "the library", "a failure", "none"}};
  return explained(report);
}

Report check_library(std::span<const Representation> solvers, SearchPlan plan, int small_cells) {
  if (plan.only_board) return check_one_board(solvers, *plan.only_board);
  Census census;
  support::Progress progress;
  plan.on_case = [&](const Board& board) {
    census.add(board);
    progress.show(census.boards() / plan.cases, "checking boards");
  };
  const std::vector<std::string> laws = law_names();
  const auto cases = support::share_with_children<long>(laws.size());
  const Property property =
      std::bind_front(check_in_isolation, solvers, std::span(cases.get(), laws.size()));
  Report report = search(plan, property);
  if (!report.failure) report.failure = search_limits(solvers, plan, property);
  if (report.failure) return explained(report);

  for (std::size_t law = 0; law < laws.size(); ++law) {
    if (cases[law] != 0) continue;
    report.without_board = {laws[law], "the search", "a case that meets its RC_PRE", "none"};
    report.text = fmt::format(
        "FAILED: \"{}\" ran no case, since none met its RC_PRE. Raise --cases, or loosen that.\n",
        laws[law]);
    return report;
  }

  const SmallBoards small(small_cells);
  const auto passes = [&](std::size_t number) { return !check_answers(solvers, small[number]); };
  if (const auto failing = find_failing_number("checking every small board", small.count(), passes))
    return report_on_failing(solvers, small[*failing]);
  report.laws_passed = laws;
  report.text = fmt::format(
      "{}\n{}Passed: {} boards from seed {}, and all {} two-colour boards of up to {} cells.\n",
      census.table(), checked_line(solvers), report.cases, plan.seed, small.count(), small_cells);
  return report;
}

}  // namespace friends4::props
