#include <cstring>
#include <stdexcept>

#include <c10/util/ScopeExit.h>
#include <c10/util/Type.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/gpu.hpp"
#include "stand_in/blocks.hpp"
#include "stand_in/stream.hpp"

namespace emp::stand_in {
namespace {

/// No size, stride or real number has the bits of an address that this process has mapped.
bool is_host_address(std::uintptr_t word) {
  if (word >> 32U == 0) return false;
  const std::uintptr_t page = word - word % getpagesize();
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return msync(reinterpret_cast<void*>(page), 1, MS_ASYNC) == 0;
}

/// A copy of the kernel whose pointers lead to where the device's bytes really are.
std::vector<std::uintptr_t> kernel_on_host(const GpuLaunch& launch, Work& work) {
  std::vector<std::uintptr_t> words(launch.id.size / sizeof(std::uintptr_t) + 1);
  std::memcpy(words.data(), launch.kernel, launch.id.size);
  for (std::uintptr_t& word : words) {
    if (is_device_address(word)) {
      word = reinterpret_cast<std::uintptr_t>(on_host(word, work.used));
    } else if (is_host_address(word)) {
      throw std::runtime_error("a host pointer is among the arguments of " + work.name);
    }
  }
  return words;
}

void run_fused_job(const void* kernel) {
  const auto& job = *static_cast<const fused::gpu::Job*>(kernel);
  if (job.blocks < 1 || job.shared.size() * sizeof(float) > a100_shared_bytes)
    throw std::runtime_error("an A100 would refuse this launch");
  run_blocks(job, 1);  // A team would spend its time at barriers. The tests `CudaLogic` run one.
}

class StandIn final : public Gpu {
 public:
  std::string obstacle() const override { return {}; }
  c10::Device device() const override { return fake_device(); }
  std::string name() const override { return "stand-in for an A100"; }
  GpuLimits limits() const override { return {a100_shared_bytes, a100_multiprocessors}; }

  void launch(const GpuLaunch& launch) override {
    if (EMP_HAS_DEVICE_CODE) device_code_of(launch.id);
    Work work{.name = c10::demangle(launch.id.type->name())};
    work.repeat = [launch, kernel = kernel_on_host(launch, work)] {
      if (*launch.id.type == typeid(fused::gpu::Job)) {
        run_fused_job(kernel.data());
        return;
      }
      // Backward, since a GPU's rows may run in any order.
      for (int64_t row = launch.rows; row > 0; --row)
        launch.run_on_cpu(kernel.data(), row - 1, row);
    };
    work.repeat();
    note_launch(std::move(work));
  }

  void synchronise() override { note_host_wait("a synchronisation"); }

  void on_side_stream(const std::function<void()>& work) override {
    synchronise();
    ++side_streams_;
    const auto leave = c10::make_scope_exit([&] { --side_streams_; });
    work();
    synchronise();
  }

  std::function<void()> capture(const std::function<void()>& work) override {
    if (side_streams_ == 0) throw std::logic_error("the default stream cannot be captured");
    synchronise();
    return capture_launches(work);
  }

 private:
  int side_streams_ = 0;
};

StandIn gpu;
[[maybe_unused]] const bool is_installed = install_gpu(gpu);

}  // namespace
}  // namespace emp::stand_in
