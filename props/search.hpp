// RapidCheck's search for a failing board, and its shrinking.
#pragma once

#include <functional>

#include "core/support/report/document.hpp"
#include "hard_boards.hpp"
#include "laws.hpp"

namespace friends4::props {

using Property = std::function<std::optional<Violation>(const Board&)>;

struct Failure {
  std::optional<Board> board;  ///< None if no one board shows it.
  Violation violation;
};

struct SearchPlan {
  std::uint64_t seed = 1;
  int cases = 0;
  Limits limits = Limits::library;
  std::optional<Board> only_board = {};  ///< In place of generated ones.
  /// Sees each new case, but no candidate of the shrinking.
  std::function<void(const Board&)> on_case = [](const Board& /*board*/) {};
};

struct Report {
  int cases = 0;
  std::optional<Failure> failure = {};
  std::vector<std::string> laws_passed = {};
  support::Document document = {};
  bool keeps_state = false;  ///< Of a solution that is right only on its first call.
};

/// The board, if it has one, and the two answers under it.
std::string draw_failure(const Failure& failure);

/// A failing board from which no row or column can be dropped, if the search finds a failure.
Report search(const SearchPlan& plan, const Property& property);

/// The same at each solver's `max_size`, and on thin boards as long as it allows.
std::optional<Failure> search_limits(std::span<const Representation> solvers,
                                     const SearchPlan& plan, const Property& property);

}  // namespace friends4::props
