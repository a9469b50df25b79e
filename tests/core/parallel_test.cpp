#include "emp/core/parallel.hpp"

#include <atomic>
#include <chrono>
#include <stdexcept>
#include <thread>
#include <vector>

#include <ATen/Parallel.h>
#include <gtest/gtest.h>

#include "core/device.hpp"
#include "core/serial_torch.hpp"

namespace emp {
namespace {

class Parallel : public testing::Test {
 protected:
  void SetUp() override { use_threads(3); }
  void TearDown() override { use_threads(1); }
};

TEST_F(Parallel, RangesCoverEachItemOnceInSharesOfAtLeastTheGrain) {
  for (const int64_t count : {7, 8, 11, 12, 100}) {
    std::vector<int> visits(count);
    parallel_ranges(count, 4, [&](int64_t begin, int64_t end) {
      EXPECT_GE(end - begin, 4);
      for (int64_t i = begin; i < end; ++i) ++visits[i];
    });
    EXPECT_EQ(visits, std::vector<int>(count, 1));
  }
}

TEST_F(Parallel, AnErrorOnAnyThreadReachesTheCaller) {
  const auto fail = [](int64_t /*job*/) { throw std::domain_error("in a job"); };
  EXPECT_THROW(parallel_jobs(9, fail), std::domain_error);
}

TEST_F(Parallel, KeepsTheThreadsThatItTakesFromLibTorchAndGivesThemBack) {
  {
    const SerialTorch serial_torch;
    EXPECT_EQ(at::get_num_threads(), 1);
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
    std::atomic<int> arrived = 0;
    parallel_jobs(3, [&](int64_t /*job*/) {
      ++arrived;
      while (arrived < 3 && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
      EXPECT_EQ(arrived, 3);
    });
  }
  EXPECT_EQ(at::get_num_threads(), 3);
}

}  // namespace
}  // namespace emp
