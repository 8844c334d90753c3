#include "search.hpp"

#include <fmt/format.h>
#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include "core/cli/drawing.hpp"
#include "core/support/mapped.hpp"
#include "core/support/terminal.hpp"
#include "shrinking.hpp"

namespace friends4::props {
namespace {

// Has RapidCheck test the property on `boards`, and shrink the first board that fails.
Report search_in(const rc::Gen<Board>& boards, const SearchPlan& plan, const Property& property) {
  const int shortest_side = plan.limits == Limits::contest ? 2 : 1;
  const auto shrinkable = rc::gen::shrink(rc::gen::noShrink(boards), [&](const Board& board) {
    return rc::seq::fromContainer(simpler_boards(board, shortest_side));
  });
  Report report;
  support::Progress progress;
  const auto passes = [&](const Board& board) {
    const bool is_shrinking = report.failure.has_value();
    if (!is_shrinking) ++report.cases;
    if (!plan.only_board) progress.show(1.0 * report.cases / plan.cases, "checking boards");
    const std::optional<Violation> broken = property(board);
    // A simpler board must fail for the same cause, or shrinking could drift to another fault.
    if (!broken || (is_shrinking && broken->cause != report.failure->cause)) return true;
    report.failure = broken;
    report.failure->board = board;
    return false;
  };
  std::exception_ptr error;  // Rethrown later, since RapidCheck would take it for a failing case.
  const auto next_board_passes = [&] {
    try {
      return error || passes(*shrinkable);  // RapidCheck's `*` draws the next value.
    } catch (...) {
      error = std::current_exception();
      return false;
    }
  };
  // The public rc::check would print to stderr, and read its parameters only once per process.
  const rc::detail::TestParams parameters{plan.seed, plan.only_board ? 1 : plan.cases};
  rc::detail::TestListenerAdapter silent;
  rc::detail::checkProperty(rc::detail::toProperty(next_board_passes), {}, parameters, silent, {});
  if (error) std::rethrow_exception(error);
  return report;
}

}  // namespace

Report search(const SearchPlan& plan, const Property& property) {
  const auto boards = plan.only_board ? rc::gen::just(*plan.only_board) : hard_boards(plan.limits);
  return search_in(boards, plan, property);
}

std::optional<Violation> search_at_size_limits(std::span<const Representation> solvers,
                                               const SearchPlan& plan, const Property& property) {
  constexpr std::size_t max_area = 1 << 16;
  std::vector<Size> sizes;
  for (const Representation& solver : solvers) {
    const Size largest = solver.max_size;
    const Size tallest{largest.rows, std::min(largest.columns, 3)};
    const Size widest{std::min(largest.rows, 3), largest.columns};
    for (const Size size : {tallest, widest, largest}) {
      if (size.area() <= max_area) find_or_add(sizes, size);
    }
  }
  const SearchPlan few{.seed = plan.seed, .cases = std::max(plan.cases / 300, 1)};
  for (const Size size : sizes) {
    const Report report =
        search_in(hard_boards_of(rc::gen::just(size), Limits::library), few, property);
    if (report.failure) return report.failure;
  }
  return std::nullopt;
}

std::string draw_failure(const Violation& failure) {
  return fmt::format("{}  expected: {}\n  got:      {}",
                     failure.board ? cli::draw_board(*failure.board) + '\n' : "", failure.expected,
                     failure.got);
}

}  // namespace friends4::props
