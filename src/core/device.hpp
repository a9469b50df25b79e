#pragma once

#include <functional>
#include <string>
#include <string_view>

#include <c10/core/Device.h>

namespace emp {

/// The device for `--device auto|cpu|cuda`. It logs the reason for its choice.
///
/// A GPU must first run a kernel, and then `check` without an exception. If it does not, `auto`
/// gives the CPU and `cuda` throws: an InputError if there is no GPU at all.
c10::Device choose_device(std::string_view request,
                          const std::function<void(c10::Device)>& check = {});

std::string device_name(c10::Device device);

/// Waits until the device has finished its work.
void synchronise(c10::Device device);

/// Sets the number of CPU threads, unless `count` is 0, and returns the number in use.
int use_threads(int count);

}  // namespace emp
