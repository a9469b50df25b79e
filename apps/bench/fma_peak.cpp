#include "bench/fma_peak.hpp"

#include "nets/vector_targets.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bench/fma_peak.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace emp::bench::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

double fma_loop(std::int64_t iterations) {
  constexpr hn::ScalableTag<float> d;
  constexpr int chains = 12;  // More than latency times ports, and within 16 registers.
  const auto factor = hn::Set(d, 1 / static_cast<float>(iterations + 1));
  hn::Vec<decltype(d)> sums[chains];
  for (int i = 0; i < chains; ++i) sums[i] = hn::Set(d, static_cast<float>(i));
  for (std::int64_t n = 0; n < iterations; ++n) {
    HWY_UNROLL(12)
    for (auto& sum : sums) sum = hn::MulAdd(sum, factor, factor);
  }
  float total = 0;
  for (const auto& sum : sums) total += hn::ReduceSum(d, sum);
  hwy::PreventElision(total);
  return 2.0 * chains * static_cast<double>(hn::Lanes(d) * iterations);
}

const char* target_name() { return hwy::TargetName(HWY_TARGET); }

}  // namespace
}  // namespace emp::bench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace emp::bench {

HWY_EXPORT(fma_loop);
HWY_EXPORT(target_name);

double run_fma_loop(std::int64_t iterations) { return HWY_DYNAMIC_DISPATCH(fma_loop)(iterations); }
const char* vector_target_name() { return HWY_DYNAMIC_DISPATCH(target_name)(); }

}  // namespace emp::bench
#endif
