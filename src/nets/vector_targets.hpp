#pragma once

/// The instruction sets that vector code is compiled for: AVX-512, AVX2 and the baseline. Include
/// it before Highway. Other variants would only add compile time, and sizeless vectors cannot be
/// held in the kernels' arrays.

#define HWY_DISABLED_TARGETS                                                                       \
  (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_AVX3_ZEN4 | HWY_AVX3_SPR | HWY_AVX10_2 | HWY_ALL_SVE | \
   HWY_RVV)
