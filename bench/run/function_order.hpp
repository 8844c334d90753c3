// Shuffles the functions of a layout. A hash of the seed and a function's name sets its place, and
// its offset in a cache line. So two revisions align it alike, and the effect on its speed cancels.
// The offset comes from a filler before the function: 0 to 63 bytes, aligned to a cache line.
#pragma once

#include <string>
#include <vector>

namespace friends4::bench {

/// Returns assembly for enough fillers of every size. Filler number N has N % 64 bytes.
std::string filler_assembly(std::size_t function_count);

/// Returns the text of lld's --symbol-ordering-file: each function, after a filler of its own.
std::string symbol_order(const std::vector<std::string>& functions, std::size_t seed);

}  // namespace friends4::bench
