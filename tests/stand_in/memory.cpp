#include "stand_in/memory.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <stdexcept>

namespace emp::stand_in {
namespace {

constexpr std::uintptr_t device_tag = std::uintptr_t{0x0de0} << 48U;
constexpr std::uintptr_t address_bits = (std::uintptr_t{1} << 48U) - 1;

class Memory final : public c10::Allocator {
 public:
  static Memory& instance() {
    static auto* const memory = new Memory;  // Never destroyed: static tensors would outlive it.
    return *memory;
  }

  c10::DataPtr allocate(std::size_t size) override {
    if (size == 0) return {nullptr, fake_device()};
    const auto allocation = std::make_shared<Allocation>();
    allocation->bytes.resize(size);
    allocation->fill_with_nan();
    const auto address = reinterpret_cast<std::uintptr_t>(allocation->bytes.data()) | device_tag;
    const std::scoped_lock lock(mutex_);
    live_[address] = allocation;
    void* pointer = reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
    return {pointer, pointer, &release, fake_device()};
  }

  void copy_data(void* /*target*/, const void* /*source*/, std::size_t /*size*/) const override {
    throw std::logic_error("the stand-in has no lazy copies");
  }

  /// The end counts as inside, as it does for a pointer.
  std::shared_ptr<Allocation> holding(std::uintptr_t address) {
    const std::scoped_lock lock(mutex_);
    const auto after = live_.upper_bound(address);
    if (after == live_.begin()) return nullptr;
    const auto& [first, allocation] = *std::prev(after);
    return address <= first + allocation->bytes.size() ? allocation : nullptr;
  }

  Allocations live() {
    const std::scoped_lock lock(mutex_);
    Allocations all;
    for (const auto& [address, allocation] : live_) all.push_back(allocation);
    return all;
  }

 private:
  static void release(void* pointer) {
    Memory& memory = instance();
    const std::scoped_lock lock(memory.mutex_);
    memory.live_.extract(reinterpret_cast<std::uintptr_t>(pointer)).mapped()->is_freed = true;
  }

  std::mutex mutex_;
  std::map<std::uintptr_t, std::shared_ptr<Allocation>> live_;
};

}  // namespace

void Allocation::fill_with_nan() { std::ranges::fill(bytes, std::byte{0xff}); }

c10::Allocator& allocator() { return Memory::instance(); }

Allocations live_allocations() { return Memory::instance().live(); }

bool is_device_address(std::uintptr_t address) { return (address & ~address_bits) == device_tag; }

void* on_host(std::uintptr_t address, Allocations& used) {
  std::shared_ptr<Allocation> allocation = Memory::instance().holding(address);
  if (!allocation) throw std::runtime_error("a device address lies in no live tensor");
  used.push_back(std::move(allocation));
  return reinterpret_cast<void*>(address & address_bits);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace emp::stand_in
