#pragma once

/// A stand-in for an A100, on host memory. Linking or preloading its library installs it as the
/// GPU.
///
/// It is as strict as CUDA, and louder:
/// - An operator refuses tensors of both devices, and a kernel refuses a pointer to the host.
/// - The host cannot read through a device pointer, and new memory holds NaN.
/// - A capture records operators and kernels with their scalars and addresses, and has no effect
///   until it is replayed. It refuses whatever makes the host wait.
/// - A replay refuses an address whose tensor has been freed.
/// - Kernels run their device code's own source. In a CUDA build, nvcc must have compiled it too.
///
/// It cannot show what depends on real hardware: rounding, races between blocks, and speed.

#include <cstdint>
#include <set>
#include <string>

namespace emp::stand_in {

struct Counts {
  int64_t launches = 0;    ///< Operators and kernels, replayed ones too.
  int64_t host_waits = 0;  ///< Reads by the host, copies from it, and synchronisations.
  int64_t captures = 0;
  int64_t replays = 0;
};

/// What has happened since the last call.
Counts take_counts();

/// Plants a fault: replays leave out these operators, such as `aten::index_select.out`.
void drop_from_replays(std::set<std::string> operators);

}  // namespace emp::stand_in
