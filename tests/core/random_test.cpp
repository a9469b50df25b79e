#include "emp/core/random.hpp"

#include <cmath>

#include <gtest/gtest.h>

namespace emp {
namespace {

TEST(RandomStream, IsUniformAndIndependentAcrossPurposesSeedsAndForks) {
  constexpr int count = 100'000;
  const RandomStream stream(Purpose::test);
  for (const RandomStream& other :
       {RandomStream(Purpose::rollouts), RandomStream(Purpose::test, 1), stream.fork(0)}) {
    double mean = 0;
    double correlation = 0;
    for (int i = 0; i < count; ++i) {
      mean += other.uniform(i) / count;
      correlation += 12 * (stream.uniform(i) - 0.5) * (other.uniform(i) - 0.5) / count;
    }
    EXPECT_NEAR(mean, 0.5, 4 / std::sqrt(12.0 * count));
    EXPECT_NEAR(correlation, 0, 4 / std::sqrt(count));
  }
}

// Published results rest on these starts. The value comes from a separate SplitMix64.
TEST(RandomStream, TheTestStreamNeverChanges) {
  EXPECT_EQ(RandomStream(Purpose::test).uniform(5), 0.3150901965850199);
}

}  // namespace
}  // namespace emp
