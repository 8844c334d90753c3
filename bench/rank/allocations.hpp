#pragma once

#include <cstdint>

namespace friends4::bench {

/// This thread's calls of operator new so far.
std::uint64_t allocation_count();

}  // namespace friends4::bench
