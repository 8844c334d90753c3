// A function's place in a layout, and its start within a cache line, depend only on its name and
// the seed. So a function that two revisions share has the same luck in both, which cancels in each
// pair, while over the seeds it gets every start that its own alignment allows. A filler before
// each function sets that start: a section that is aligned to a cache line, and from 0 to 63 bytes
// long.
#pragma once

#include <string>
#include <vector>

namespace friends4::bench {

/// Returns assembly for enough fillers of every size.
std::string fillers_for(std::size_t functions);

/// Returns the text of lld's --symbol-ordering-file.
std::string symbol_order(const std::vector<std::string>& functions, std::size_t seed);

}  // namespace friends4::bench
