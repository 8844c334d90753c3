// The Highway targets that the kernels are built for. Comes before any other header.
#pragma once

// Left out: the later kinds of AVX-512, which add nothing that the kernels use, and scalable
// vectors, which cannot be members of a class.
#define HWY_DISABLED_TARGETS \
  ((HWY_AVX3 - 1) | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)

// Every 64-bit Arm CPU has NEON, so there is nothing to choose at run time. The second macro is
// Highway's switch for that choice. It also drops a target attribute from the vector types, which
// g++ fails to pass on to the constructors of classes that hold them.
#ifdef __aarch64__
#define HWY_COMPILE_ONLY_STATIC
#define TOOLCHAIN_MISS_SYS_AUXV_H
#endif
