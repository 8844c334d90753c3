#include "library_check.hpp"

#include <fmt/format.h>

#include "core/support/installation.hpp"
#include "core/support/mapped.hpp"
#include "enumeration.hpp"
#include "isolation.hpp"

namespace friends4::props {
namespace {

Report failure_report(int cases, const Violation& failure) {
  Report report{cases, failure};
  report.document.say(fmt::format("FAILED in case {}: {} breaks \"{}\" on this {} board:", cases,
                                  failure.subject, failure.law, to_text(failure.board->size())));
  report.document.quote(draw_failure(failure));
  report.document.quote(fmt::format("{}Replay: {} props --board {}", failure.details,
                                    support::launcher(), one_line(failure.board->to_rows())));
  return report;
}

std::vector<Size> sizes_up_to(int max_cells) {
  std::vector<Size> sizes;
  for (int cells = 1; cells <= max_cells; ++cells) {
    for (int rows = 1; rows <= cells; ++rows) {
      if (cells % rows == 0) sizes.push_back({rows, cells / rows});
    }
  }
  return sizes;
}

std::size_t two_colour_board_count(Size size) { return std::size_t{1} << size.area(); }

/// Returns the two-colour board with this number. The boards are numbered through each size in
/// turn, and within a size the bits of the number are the cells.
Board two_colour_board(const std::vector<Size>& sizes, std::size_t number) {
  auto size = sizes.begin();
  for (; number >= two_colour_board_count(*size); ++size) number -= two_colour_board_count(*size);
  std::vector<Cell> cells(size->area());
  for (std::size_t index = 0; index < cells.size(); ++index) cells[index] = (number >> index) & 1;
  return Board::from_cells(*size, cells);
}

std::string checked_solvers_line(std::span<const Representation> solvers) {
  return "Checked " + support::list_in_words(mapped(solvers, &Representation::name)) + ".";
}

Report check_one_board(std::span<const Representation> solvers, const Board& board) {
  const auto property = [&](const Board& each) { return check_in_isolation(solvers, {}, each); };
  Report report = search({.only_board = board}, property);
  if (report.failure) return failure_report(report.cases, *report.failure);
  report.document.say(checked_solvers_line(solvers));
  report.document.say("Passed.");
  return report;
}

}  // namespace

Report shrink_and_report(std::span<const Representation> solvers, const Board& board) {
  Report report = check_one_board(solvers, board);
  if (report.failure) return report;
  Violation flaky{"a failure repeats", "the library", "a failure", "none"};
  flaky.board = board;
  return failure_report(report.cases, flaky);
}

Report check_library(std::span<const Representation> solvers, const SearchPlan& plan,
                     int small_cells) {
  if (plan.only_board) return check_one_board(solvers, *plan.only_board);
  const std::vector<std::string> laws = law_names();
  const auto passes_per_law = share_with_children<long>(laws.size());
  const Property property =
      std::bind_front(check_in_isolation, solvers, std::span(passes_per_law.get(), laws.size()));
  std::map<std::string, int> census;
  Report report = search(plan, [&](const Board& board) {
    count_board_classes(board, census);
    return property(board);
  });
  if (!report.failure) report.failure = search_at_size_limits(solvers, plan, property);
  if (report.failure) return failure_report(report.cases, *report.failure);

  // A law whose RC_PRE discarded every case has tested nothing, so it fails the run.
  for (std::size_t law = 0; law < laws.size(); ++law) {
    if (passes_per_law[law] != 0) continue;
    report.failure = {laws[law], "the search", "a case that meets its RC_PRE", "none"};
    report.document.say(fmt::format(
        "FAILED: \"{}\" ran no case, since none met its RC_PRE. Raise --cases, or loosen that.",
        laws[law]));
    return report;
  }

  const std::vector<Size> sizes = sizes_up_to(small_cells);
  std::size_t small_boards = 0;
  for (const Size size : sizes) small_boards += two_colour_board_count(size);
  const auto passes = [&](std::size_t number) {
    return !check_answers(solvers, two_colour_board(sizes, number));
  };
  if (const auto failing = find_failing_number("checking every small board", small_boards, passes))
    return shrink_and_report(solvers, two_colour_board(sizes, *failing));

  report.laws_passed = laws;
  report.laws_passed.emplace_back(batch_law);
  support::Table shares({"class of board", ">share"});
  for (const auto& [name, boards] : census)
    shares.add({name, fmt::format("{:.1f}%", 100.0 * boards / report.cases)});
  report.document.add(shares);
  report.document.say(checked_solvers_line(solvers));
  report.document.say(
      fmt::format("Passed: {} boards from seed {}, and all {} two-colour boards of up to {} cells.",
                  report.cases, plan.seed, small_boards, small_cells));
  return report;
}

}  // namespace friends4::props
