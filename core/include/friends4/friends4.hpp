// Friends4Block: clear every 2x2 square of equal blocks, let the rest fall, repeat, count.
//
//   auto board = friends4::Board::from_rows({"CCBDE", "AAADE", "AAABF", "CCBBF"});
//   auto outcome = friends4::solve(board);  // outcome.removed == 14, outcome.rounds == 2
//
// The library has no mutable global state: any function may be called from many threads at once.
#pragma once

#include <friends4/board.hpp>
#include <friends4/representation.hpp>
#include <friends4/solve.hpp>
#include <friends4/text.hpp>
#include <friends4/workload.hpp>
