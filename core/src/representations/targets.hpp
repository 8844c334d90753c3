// The Highway targets that the kernels are built for. Comes before any Highway header.
#pragma once

// Left out: SSSE3, which few CPUs stop at; the later kinds of AVX-512, which add nothing that the
// kernels use; and scalable vectors, which cannot be members of a class.
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | (HWY_AVX3 - 1) | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
