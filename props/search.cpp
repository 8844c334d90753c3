#include "search.hpp"

#include <fmt/format.h>
#include <rapidcheck.h>

#include <algorithm>
#include <iostream>
#include <sstream>

#include "core/cli/drawing.hpp"

namespace friends4::props {
namespace {

// What `rc::check` prints, which would otherwise go to stderr.
std::string check_quietly(const std::function<void()>& property) {
  std::ostringstream report;
  std::cerr.rdbuf(report.rdbuf());
  rc::check([&] { property(); });
  std::cerr.rdbuf(nullptr);  // For good, since at exit it tells of a replay that is not ours.
  return report.str();
}

Report check(const rc::Gen<Board>& boards, const SearchPlan& plan, const Property& property) {
  // RapidCheck reads this once, so a process's first search sets the seed and the most cases.
  const int cases = plan.only_board ? 1 : plan.cases;
  setenv("RC_PARAMS", fmt::format("seed={} max_success={}", plan.seed, cases).c_str(), 1);
  Report report;
  std::exception_ptr error;  // RapidCheck would take it for a failing case.
  const std::string log = check_quietly([&] {
    if (!report.failure && report.cases == cases) return;
    const Board board = *boards;
    if (error) return;
    std::optional<Violation> broken;
    try {
      if (!report.failure) plan.on_case(board);
      report.cases += report.failure ? 0 : 1;
      broken = property(board);
    } catch (...) {
      error = std::current_exception();
    }
    if (broken && report.failure && broken->cause != report.failure->violation.cause)
      broken.reset();
    if (broken)
      report.failure = Failure{board, *broken};  // Shrinking only moves on to one that fails.
    RC_ASSERT(!broken && !error);
  });
  if (error) std::rethrow_exception(error);
  if (!report.failure && report.cases < cases)
    throw std::logic_error("RapidCheck stopped early:\n" + log);
  return report;
}

}  // namespace

Report search(const SearchPlan& plan, const Property& property) {
  return check(plan.only_board ? with_shrinks(rc::gen::just(*plan.only_board), plan.limits)
                               : hard_boards(plan.limits),
               plan, property);
}

std::optional<Failure> search_limits(std::span<const Representation> solvers,
                                     const SearchPlan& plan, const Property& property) {
  std::vector<Size> sizes;
  for (const Representation& solver : solvers) {
    const Size most = solver.max_size;
    for (const Size size : {Size{most.rows, std::min(most.columns, 3)},
                            Size{std::min(most.rows, 3), most.columns}, most}) {
      if (size.area() <= 1 << 16 && std::ranges::count(sizes, size) == 0) sizes.push_back(size);
    }
  }
  for (const Size size : sizes) {
    const Report report =
        check(boards_of(rc::gen::just(size), Limits::library),
              {.seed = plan.seed, .cases = std::max(plan.cases / 300, 1)}, property);
    if (report.failure) return report.failure;
  }
  return std::nullopt;
}

std::string draw_failure(const Failure& failure) {
  return fmt::format("{}  expected: {}\n  got:      {}",
                     failure.board ? cli::draw_board(*failure.board) + '\n' : "",
                     failure.violation.expected, failure.violation.got);
}

}  // namespace friends4::props
