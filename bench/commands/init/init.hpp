// `bench init`: finds a project's programs, tries them, and writes friends4.json.
#pragma once

#include "bench/commands/options.hpp"

namespace friends4::bench {

int init_command(const InvestigationOptions& options);

}  // namespace friends4::bench
