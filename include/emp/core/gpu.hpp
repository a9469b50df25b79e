#pragma once

/// All that the library asks of LibTorch's CUDA side. Only a build with CUDA defines these, so call
/// them under `if constexpr (built_with_cuda)`.

#include <functional>
#include <string>

namespace emp {

#ifdef EMP_WITH_CUDA
inline constexpr bool built_with_cuda = true;
#else
inline constexpr bool built_with_cuda = false;
#endif

namespace gpu {

/// Why no GPU can be used, or nothing if one can.
std::string obstacle();

std::string name();
void* current_stream();
void synchronise();

/// Runs `work` on a stream that allows capture, and waits for the GPU before and after.
void on_side_stream(const std::function<void()>& work);

/// Records the kernels that `work` launches, without running them, and returns their replay.
/// Tensors from before must keep their addresses for as long as it is used.
std::function<void()> capture(const std::function<void()>& work);

}  // namespace gpu
}  // namespace emp
