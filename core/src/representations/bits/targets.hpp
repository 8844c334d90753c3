// The Highway targets that the kernels are built for. Include this before any other header.
//
// Highway compiles a kernel's file once for each target, in a namespace of its own. The -inl files
// are parts of that namespace, so they have no guard and no includes.
#pragma once

// Left out: the kinds of AVX-512 after AVX3_DL, which add nothing that the kernels use, and
// scalable vectors, which cannot be members of a class.
#define HWY_WANT_AVX3_DL
#ifndef FRIENDS4_BEST_TARGET  // A test build lowers this to the best that its CPU can run.
#define FRIENDS4_BEST_TARGET HWY_AVX3_DL
#endif
#define HWY_DISABLED_TARGETS \
  ((FRIENDS4_BEST_TARGET - 1) | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)

// Every 64-bit Arm CPU has NEON, so there is nothing to choose at run time. The second macro is
// Highway's switch for that choice. It also drops a target attribute from the vector types, which
// g++ fails to pass on to the constructors of classes that hold them.
#ifdef __aarch64__
#define HWY_COMPILE_ONLY_STATIC
#define TOOLCHAIN_MISS_SYS_AUXV_H
#endif

#include <friends4/representation.hpp>

#include <hwy/targets.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "core/src/cells.hpp"

// Test builds skip unrolling and forced inlining, which take most of the time to compile.
#ifdef FRIENDS4_QUICK_BUILD
#undef HWY_INLINE
#define HWY_INLINE inline
#define FRIENDS4_UNROLL(count) HWY_UNROLL(1)
#else
#define FRIENDS4_UNROLL(count) HWY_UNROLL(count)
#endif

namespace friends4 {

/// The targets that the CPU can run and `cpu_variable` allows, best first.
const std::vector<std::int64_t>& usable_targets();

/// Returns a function as compiled for `target`, without changing Highway's global choice of target.
inline auto entry_for(const auto& dispatch_table, std::int64_t target = usable_targets().front()) {
  hwy::ChosenTarget choice;
  choice.Update(target);
  return dispatch_table[std::size(dispatch_table) == 1 ? 0 : choice.GetIndex()];
}

inline std::vector<Build> runnable_builds(std::span<const Kernel> dispatch_table) {
  std::vector<Build> builds;
  for (const auto target : usable_targets())
    builds.push_back({hwy::TargetName(target), entry_for(dispatch_table, target)});
  return builds;
}

}  // namespace friends4

/// Defines the `play_NAME` and `NAME_builds` of kernels.hpp, from each target's function `NAME`.
#define FRIENDS4_EXPORT_KERNEL(NAME)                                      \
  HWY_EXPORT(NAME);                                                       \
  Outcome play_##NAME(const Board& board, int max_rounds, Board* after) { \
    static const Kernel best = entry_for(HWY_DISPATCH_TABLE(NAME));       \
    return best(board, max_rounds, after);                                \
  }                                                                       \
  std::vector<Build> NAME##_builds() { return runnable_builds(HWY_DISPATCH_TABLE(NAME)); }
