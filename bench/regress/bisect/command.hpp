#pragma once

#include "bench/regress/compare/command.hpp"

namespace friends4::bench {

int bisect_command(const InvestigationOptions& options);

}  // namespace friends4::bench
