#include "search.hpp"

#include <fmt/format.h>
#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <algorithm>
#include <sstream>

#include "core/cli/drawing.hpp"
#include "core/support/terminal.hpp"
#include "shrinking.hpp"

namespace friends4::props {
namespace {

Report check(const rc::Gen<Board>& boards, const SearchPlan& plan, const Property& property) {
  const auto shrinking = rc::gen::shrink(rc::gen::noShrink(boards), [&](const Board& board) {
    return rc::seq::fromContainer(simpler_boards(board, plan.limits == Limits::contest ? 2 : 1));
  });
  const rc::detail::TestParams parameters{plan.seed, plan.only_board ? 1 : plan.cases};
  Report report;
  support::Progress progress;
  std::exception_ptr error;  // It is kept from RapidCheck, which would take it for a failing case.
  const auto check_board = [&] {
    const Board board = *shrinking;
    if (error) return;
    std::optional<Violation> broken;
    try {
      // After the first failure, the boards are candidates of the shrinking and no new cases.
      if (!report.failure) ++report.cases;
      if (!plan.only_board) progress.show(1.0 * report.cases / plan.cases, "checking boards");
      broken = property(board);
    } catch (...) {
      error = std::current_exception();
    }
    const bool fails = broken && (!report.failure || broken->cause == report.failure->cause);
    if (fails) {
      report.failure = broken;
      report.failure->board = board;
    }
    RC_ASSERT(!fails && !error);
  };
  // rc::check would print to stderr, and take its parameters once for the whole process.
  rc::detail::TestListenerAdapter silent;
  const auto result =
      rc::detail::checkProperty(rc::detail::toProperty(check_board), {}, parameters, silent, {});
  if (error) std::rethrow_exception(error);
  if (report.failure || report.cases == parameters.maxSuccess) return report;
  std::ostringstream log;
  rc::detail::printResultMessage(result, log);
  throw std::logic_error("RapidCheck stopped early:\n" + log.str());
}

}  // namespace

Report search(const SearchPlan& plan, const Property& property) {
  return check(plan.only_board ? rc::gen::just(*plan.only_board) : hard_boards(plan.limits), plan,
               property);
}

std::optional<Violation> search_limits(std::span<const Representation> solvers,
                                       const SearchPlan& plan, const Property& property) {
  std::vector<Size> sizes;
  for (const Representation& solver : solvers) {
    const Size most = solver.max_size;
    const Size narrow{most.rows, std::min(most.columns, 3)};
    const Size low{std::min(most.rows, 3), most.columns};
    for (const Size size : {narrow, low, most}) {
      if (size.area() <= 1 << 16 && std::ranges::count(sizes, size) == 0) sizes.push_back(size);
    }
  }
  const SearchPlan few{.seed = plan.seed, .cases = std::max(plan.cases / 300, 1)};
  for (const Size size : sizes) {
    const Report report = check(boards_of(rc::gen::just(size), Limits::library), few, property);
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
