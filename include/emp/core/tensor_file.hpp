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

/// A file of tensors with an entry `format_version`.
class TensorFile {
 public:
  /// `kind`, such as "a checkpoint", names it in messages. Throws InputError for a newer format.
  TensorFile(const std::filesystem::path& path, std::string kind, int newest_version);

  /// Throws InputError unless there is such an entry, of that type and not empty.
  Tensor entry(const std::string& name, at::ScalarType type) const;
  std::string text(const std::string& name) const;
  const NamedTensors& tensors() const { return tensors_; }

 private:
  std::string path_;
  std::string kind_;
  NamedTensors tensors_;
};

/// Text as a tensor of bytes, and back.
Tensor text_to_tensor(const std::string& text);
std::string tensor_to_text(const Tensor& bytes);

}  // namespace emp
