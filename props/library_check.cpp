#include "library_check.hpp"

#include <fmt/format.h>

#include "core/support/installation.hpp"
#include "core/support/terminal.hpp"
#include "enumeration.hpp"
#include "isolation.hpp"

namespace friends4::props {
namespace {

Report explained(Report report) {
  const Failure& failure = *report.failure;
  const Violation& broken = failure.violation;
  report.document = {};
  report.document.say(
      fmt::format("FAILED in case {}: {} breaks \"{}\" on this {} board:", report.cases,
                  broken.subject, broken.law, to_text(failure.board->size())));
  report.document.quote(draw_failure(failure));
  report.document.quote(fmt::format("{}Replay: {} props --board {}", broken.details,
                                    support::launcher(), one_line(failure.board->to_rows())));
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

/// The share of `boards` that is of each hard class.
support::Table class_shares(const std::vector<BoardClass>& census, int boards) {
  support::Table shares({"class of board", ">share"});
  for (const BoardClass& each : census)
    shares.add({std::string(each.name), fmt::format("{:.1f}%", 100.0 * each.boards / boards)});
  return shares;
}

std::string checked_line(std::span<const Representation> solvers) {
  std::vector<std::string> names;
  for (const Representation& solver : solvers) names.push_back(solver.name);
  return fmt::format("Checked {}.", support::list_in_words(names));
}

Report check_one_board(std::span<const Representation> solvers, const Board& board) {
  Report report = search({.only_board = board},
                         std::bind_front(check_in_isolation, solvers, std::span<long>()));
  if (report.failure) return explained(report);
  report.document.say(checked_line(solvers));
  report.document.say("Passed.");
  return report;
}

}  // namespace

void say_not_checked(support::Document& document, const std::vector<std::string>& builds) {
  if (builds.empty()) return;
  document.say(fmt::format("Builds that were not checked: {}.", support::list_in_words(builds)));
}

Report report_on_failing(std::span<const Representation> solvers, const Board& board) {
  Report report = check_one_board(solvers, board);
  if (report.failure) return report;
  report.failure = Failure{board, {"a failure repeats", "the library", "a failure", "none"}};
  return explained(report);
}

Report check_library(std::span<const Representation> solvers, SearchPlan plan, int small_cells) {
  if (plan.only_board) return check_one_board(solvers, *plan.only_board);
  std::vector<BoardClass> census;
  double done = 0;
  support::Progress progress;
  plan.on_case = [&](const Board& board) {
    count_classes(board, census);
    progress.show(++done / plan.cases, "checking boards");
  };
  const std::vector<std::string> laws = law_names();
  const auto cases = share_with_children<long>(laws.size());
  const Property property =
      std::bind_front(check_in_isolation, solvers, std::span(cases.get(), laws.size()));
  Report report = search(plan, property);
  if (!report.failure) report.failure = search_limits(solvers, plan, property);
  if (report.failure) return explained(report);

  for (std::size_t law = 0; law < laws.size(); ++law) {
    if (cases[law] != 0) continue;
    report.failure =
        Failure{std::nullopt, {laws[law], "the search", "a case that meets its RC_PRE", "none"}};
    report.document.say(fmt::format(
        "FAILED: \"{}\" ran no case, since none met its RC_PRE. Raise --cases, or loosen that.",
        laws[law]));
    return report;
  }

  const SmallBoards small(small_cells);
  const auto passes = [&](std::size_t number) { return !check_answers(solvers, small[number]); };
  if (const auto failing = find_failing_number("checking every small board", small.count(), passes))
    return report_on_failing(solvers, small[*failing]);
  report.laws_passed = laws;
  report.laws_passed.emplace_back(batch_law);
  report.document.add(class_shares(census, report.cases));
  report.document.say(checked_line(solvers));
  report.document.say(
      fmt::format("Passed: {} boards from seed {}, and all {} two-colour boards of up to {} cells.",
                  report.cases, plan.seed, small.count(), small_cells));
  return report;
}

}  // namespace friends4::props
