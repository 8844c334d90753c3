// RapidCheck's search for a failing board, and its shrinking.
#pragma once

#include "core/support/report/document.hpp"
#include "hard_boards.hpp"
#include "laws.hpp"

namespace friends4::props {

using Property = std::function<std::optional<Violation>(const Board&)>;

struct SearchPlan {
  std::uint64_t seed = 1;
  int cases = 0;
  Limits limits = Limits::library;
  std::optional<Board> only_board = {};  ///< If set, no boards are generated.
};

struct Report {
  int cases = 0;  ///< How many boards were tried, not counting the steps of shrinking.
  std::optional<Violation> failure = {};
  std::vector<std::string> laws_passed = {};
  support::Document document = {};
  bool keeps_state = false;  ///< Whether a solution is right only on its first call.
};

/// Draws the board, if there is one, with the expected and the actual result under it.
std::string draw_failure(const Violation& failure);

/// Searches hard boards for a failure, and shrinks it until no row or column can be dropped.
Report search(const SearchPlan& plan, const Property& property);

/// Searches a few boards for each solver: as tall as it allows, as wide, and both.
std::optional<Violation> search_at_size_limits(std::span<const Representation> solvers,
                                               const SearchPlan& plan, const Property& property);

}  // namespace friends4::props
