// Credits each instruction to the function and line that a programmer would look at.
#pragma once

#include "compare/side.hpp"
#include "explain/growth.hpp"

namespace friends4::bench {

Profile attribute(const std::vector<Site>& sites, const Side& side, double iterations);

}  // namespace friends4::bench
