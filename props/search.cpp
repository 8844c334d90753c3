#include "search.hpp"

#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include "model.hpp"

namespace friends4::props {
namespace {

// At the nominal size, because RapidCheck otherwise keeps the early cases' numbers small.
template <class Value>
rc::Gen<Value> unshrunk(rc::Gen<Value> generator) {
  return rc::gen::noShrink(rc::gen::resize(rc::kNominalSize, std::move(generator)));
}

rc::Gen<std::uint64_t> any_seed() { return unshrunk(rc::gen::arbitrary<std::uint64_t>()); }

Report check(const rc::Gen<Board>& boards, const SearchPlan& plan, const Property& property) {
  std::optional<Failure> latest;  // Shrinking only moves on to a board that fails too.
  std::exception_ptr error;       // RapidCheck would take it for a failing case.
  int cases = 0;
  const auto holds = [&] {
    const Board board = *boards;
    if (error) return true;
    try {
      if (!latest) plan.on_case(board);
      cases += latest ? 0 : 1;
      std::optional<Violation> broken = property(board);
      if (broken) latest = Failure{board, *broken};
      return !broken;
    } catch (...) {
      error = std::current_exception();
      return false;
    }
  };
  // rc::check would take the seed from the environment, and print in its own way.
  rc::detail::TestParams parameters;
  parameters.seed = plan.seed;
  parameters.maxSuccess = plan.only_board ? 1 : plan.cases;
  rc::detail::TestListenerAdapter silent;
  const std::unordered_map<std::string, rc::detail::Reproduce> no_replays;
  const auto result =
      rc::detail::checkTestable(holds, rc::detail::TestMetadata(), parameters, silent, no_replays);
  if (error) std::rethrow_exception(error);
  if (!latest && !result.is<rc::detail::SuccessResult>())
    throw std::logic_error("generating a board failed");
  return {cases, latest};
}

}  // namespace

Report search(const SearchPlan& plan, const Property& property) {
  const auto boards = rc::gen::map(any_seed(), [&](std::uint64_t seed) {
    return plan.only_board ? *plan.only_board : hard_board(seed, plan.limits);
  });
  const auto simpler = [&](const Board& board) {
    return rc::seq::fromContainer(simpler_boards(board, plan.limits == Limits::contest ? 2 : 1));
  };
  return check(rc::gen::shrink(boards, simpler), plan, property);
}

std::optional<Failure> search_deep_boards(std::uint64_t seed, int cases) {
  const auto side = rc::gen::resize(rc::kNominalSize, rc::gen::inRange(1, 41));
  const auto boards = rc::gen::apply(
      [](int rows, int columns, std::uint64_t each) {
        return Workload("deep").board({rows, columns}, each);
      },
      side, side, any_seed());
  return check(boards, {.seed = seed, .cases = cases},
               [](const Board& board) -> std::optional<Violation> {
                 const int built = deep_rounds(board.size());
                 const model::Game game = model::play(board.to_rows());
                 if (game.rounds == built && game.removed == 4 * built) return std::nullopt;
                 return Violation{"a deep board has the rounds that it was built with",
                                  "the deep workload",
                                  std::to_string(built) + " rounds of one square",
                                  std::to_string(game.removed) + " removed in " +
                                      std::to_string(game.rounds) + " rounds"};
               })
      .failure;
}

}  // namespace friends4::props
