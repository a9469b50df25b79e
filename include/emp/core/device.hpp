#pragma once

#include <string>
#include <string_view>

#include <c10/core/Device.h>

namespace emp {

/// The device for `--device auto|cpu|cuda`. It logs the reason for its choice, and throws
/// InputError if the one asked for cannot be used.
c10::Device choose_device(std::string_view request);

/// Why no GPU can be used, or nothing if one can.
std::string gpu_obstacle();

std::string device_name(c10::Device device);

/// Waits until the device has finished its work.
void synchronise(c10::Device device);

/// Sets the number of CPU threads, unless `count` is 0, and returns the number in use.
int use_threads(int count);

}  // namespace emp
