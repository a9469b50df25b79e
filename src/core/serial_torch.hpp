#pragma once

namespace emp {

/// While one lives, LibTorch's own operations run on the calling thread alone, and the threads are
/// kept for `parallel.hpp`. LibTorch wakes them for a few microseconds of work, and they then spin
/// on a core that another program may need.
class SerialTorch {
 public:
  SerialTorch();
  ~SerialTorch();
  SerialTorch(const SerialTorch&) = delete;
  SerialTorch& operator=(const SerialTorch&) = delete;

 private:
  int torch_threads_;
  int kept_threads_;
};

}  // namespace emp
