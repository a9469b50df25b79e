#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "emp/core/tensors.hpp"

namespace emp {

using NamedTensors = std::map<std::string, Tensor>;

/// Writes a dictionary of CPU tensors that Python's `torch.load` opens.
void save_tensors(const std::filesystem::path& path, const NamedTensors& tensors);

/// Throws InputError if the file is missing, damaged or holds anything else.
NamedTensors load_tensors(const std::filesystem::path& path);

/// Text as a tensor of bytes, and back.
Tensor text_to_tensor(const std::string& text);
std::string tensor_to_text(const Tensor& bytes);

}  // namespace emp
