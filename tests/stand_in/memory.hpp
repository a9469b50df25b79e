#pragma once

/// The stand-in's memory. A device address is a host address with high bits set that no processor
/// maps, so the host crashes if it reads through one.

#include <cstdint>
#include <memory>
#include <vector>

#include <c10/core/Allocator.h>

namespace emp::stand_in {

inline c10::Device fake_device() { return {c10::kPrivateUse1, 0}; }

struct Allocation {
  std::vector<std::byte> bytes;
  bool is_freed = false;

  void fill_with_nan();
};

/// Holding one keeps its bytes readable, and does not keep its tensor from freeing it.
using Allocations = std::vector<std::shared_ptr<Allocation>>;

c10::Allocator& allocator();
Allocations live_allocations();

bool is_device_address(std::uintptr_t address);

/// Where the bytes at a device address really are. It adds their allocation to `used`, and throws
/// if there is none.
void* on_host(std::uintptr_t address, Allocations& used);

}  // namespace emp::stand_in
