// Reports as single pages, with no script and nothing to fetch.
#pragma once

#include "compare/comparison.hpp"
#include "rank/ranking.hpp"

namespace friends4::bench {

std::string ranking_page(const Ranking& ranking, const Context& context);
std::string comparison_page(const Comparison& comparison);

}  // namespace friends4::bench
