#include "stand_in/blocks.hpp"

#include <barrier>
#include <stdexcept>
#include <thread>
#include <vector>

namespace emp::stand_in {
namespace {

struct HostThread {
  int index;
  int count;
  int block;
  std::barrier<>* barrier;

  void synchronise() const { barrier->arrive_and_wait(); }
};

}  // namespace

void run_blocks(const fused::gpu::Job& job, int threads) {
  constexpr int guard = 1024;
  for (int block = 0; block < job.passes.count * job.blocks; ++block) {
    std::vector<float> memory(job.shared.size() + guard, NAN);
    std::barrier barrier(threads);
    with_constants_of(job, [&]<int Width, bool HoldsWeights> {
      const auto run_thread = [&](int index) {
        const fused::gpu::Block<Width, HoldsWeights, HostThread> kernel(
            job, {index, threads, block, &barrier}, memory.data());
        job.shared.is_backward ? kernel.backward() : kernel.forward();
      };
      std::vector<std::jthread> others;
      for (int index = 1; index < threads; ++index) others.emplace_back(run_thread, index);
      run_thread(0);
    });
    if (!std::all_of(memory.end() - guard, memory.end(), [](float x) { return std::isnan(x); }))
      throw std::runtime_error("a block wrote past its shared memory");
  }
}

}  // namespace emp::stand_in
