#pragma once

#include <string_view>

#include <c10/core/Device.h>

namespace emp {

/// The device for `--device auto|cpu|cuda`. Throws InputError if the one asked for cannot be used.
c10::Device choose_device(std::string_view request);

/// Sets the number of CPU threads, unless `count` is 0, and returns the number in use.
int use_threads(int count);

}  // namespace emp
