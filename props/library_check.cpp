#include "library_check.hpp"

#include <fmt/core.h>

#include "core/cli/drawing.hpp"
#include "core/support/installation.hpp"
#include "core/support/table.hpp"
#include "core/support/terminal.hpp"

namespace friends4::props {
namespace {

std::string failure_text(const Failure& failure, int cases) {
  const Violation& broken = failure.violation;
  return fmt::format(
      "FAILED in case {}: {} breaks \"{}\" on this {} board:\n\n{}\n"
      "  expected: {}\n  got:      {}\n\n{}Replay: {} props --board {}\n",
      cases, broken.subject, broken.law, to_text(failure.board.size()),
      cli::draw_board(failure.board), broken.expected, broken.got, broken.details,
      support::launcher(), one_line(failure.board.to_rows()));
}

}  // namespace

Report check_library(std::span<const Representation> solvers, SearchPlan plan, int small_cells) {
  std::vector<std::pair<std::string_view, int>> census;
  support::Progress progress;
  double done = 0;
  plan.on_case = [&](const Board& board) {
    const std::vector<BoardClass> classes = classes_of(board);
    census.resize(classes.size());
    for (std::size_t index = 0; index < classes.size(); ++index)
      census[index] = {classes[index].name, census[index].second + (classes[index].holds ? 1 : 0)};
    progress.show(++done / plan.cases, "checking boards");
  };
  const Property property = std::bind_front(check_in_isolation, solvers);
  Report report = search(plan, property);
  if (!plan.only_board && !report.failure) report.failure = search_limits(solvers, plan, property);
  Enumeration small;
  if (!plan.only_board && !report.failure) {
    progress.show(1, "checking every small board");
    small = check_all_small_boards(solvers, small_cells);
    report.failure = small.failure;
  }
  std::vector<std::string> names;
  for (const Representation& subject : solvers) names.push_back(subject.name);
  const std::string checked = fmt::format("Checked {}.\nPassed", support::list_in_words(names));
  if (report.failure) {
    report.text = failure_text(*report.failure, report.cases);
  } else if (plan.only_board) {
    report.text = checked + ".\n";
  } else {
    support::Table shares({"class of board", ">share"});
    for (const auto& [name, count] : census)
      shares.add({std::string(name), fmt::format("{:.1f}%", 100.0 * count / report.cases)});
    report.text = fmt::format(
        "{}\n{}: {} boards from seed {}, and all {} two-colour boards of up to {} cells.\n",
        shares.text(), checked, report.cases, plan.seed, small.boards, small_cells);
  }
  return report;
}

}  // namespace friends4::props
