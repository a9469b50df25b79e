#pragma once

/// All that the library asks of a GPU beyond LibTorch's operators. A build with CUDA installs the
/// real one, and the tests install a stand-in.

#include <functional>
#include <string>

#include <c10/core/Device.h>

#include "emp/core/gpu_launch.hpp"

namespace emp {

struct GpuLimits {
  int shared_bytes = 0;  ///< The most shared memory that a block may have.
  int multiprocessors = 0;
};

class Gpu {
 public:
  virtual ~Gpu() = default;

  /// Why it cannot be used, or nothing if it can. Ask this first.
  virtual std::string obstacle() const = 0;

  virtual c10::Device device() const = 0;
  virtual std::string name() const = 0;
  virtual GpuLimits limits() const = 0;

  virtual void launch(const GpuLaunch& launch) = 0;
  virtual void synchronise() = 0;

  /// Runs `work` on a stream that allows capture, and waits for the GPU before and after.
  virtual void on_side_stream(const std::function<void()>& work) = 0;

  /// Records the kernels that `work` launches, without running them, and returns their replay.
  /// Tensors from before must keep their addresses for as long as it is used.
  virtual std::function<void()> capture(const std::function<void()>& work) = 0;
};

/// Takes the place of any that was installed before. It must outlive its use.
bool install_gpu(Gpu& gpu) noexcept;

/// Why no GPU can be used, or nothing if one can.
std::string gpu_obstacle();

/// The installed one. Throws if there is none.
Gpu& the_gpu();

}  // namespace emp
