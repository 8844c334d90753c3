// What /proc tells of the processes that this one started.
#pragma once

#include <sys/types.h>

#include <cstddef>

namespace friends4::programs {

/// Descendants that left their process group, as ninja's compilers do, come to this process once
/// their parents are gone, because it is a subreaper.
void kill_orphans();

std::size_t resident_bytes(pid_t group);

}  // namespace friends4::programs
