#pragma once

#include <filesystem>
#include <optional>

namespace emp {

/// The shared library that this file compiles to, from the cache if it is there. The cache's key is
/// the preprocessed text, so a change in any header counts too.
std::filesystem::path compiled(const std::filesystem::path& source);

/// The library of its games' kernels for the GPU. There is none in a build without CUDA.
std::optional<std::filesystem::path> compiled_for_gpu(const std::filesystem::path& source);

}  // namespace emp
