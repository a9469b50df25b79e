#pragma once

#include <cstddef>
#include <cstdlib>
#include <new>
#include <span>

#include "emp/core/portable.hpp"

namespace emp::runtime {

/// Working memory, since the runtime never allocates. It is passed by value, so all that a function
/// takes from its copy is free again when it returns.
class Scratch {
 public:
  static constexpr int64_t alignment = 64;

  /// What `arrays` arrays with that many doubles in all can need.
  static constexpr int64_t bytes_for(int64_t doubles, int64_t arrays) {
    return doubles * int64_t{sizeof(double)} + arrays * alignment;
  }

  explicit Scratch(std::span<std::byte> bytes) : bytes_(bytes) {}

  /// They are not initialised.
  template <class T>
  T* take(int64_t count) {
    const std::size_t first = -reinterpret_cast<std::uintptr_t>(bytes_.data()) % alignment;
    const std::size_t end = first + count * sizeof(T);
    if (end > bytes_.size()) std::abort();  // A function's `bytes` is wrong.
    T* items = new (bytes_.data() + first) T[count];
    bytes_ = bytes_.subspan(end);
    return items;
  }

 private:
  std::span<std::byte> bytes_;
};

}  // namespace emp::runtime
