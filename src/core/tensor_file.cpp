#include "emp/core/tensor_file.hpp"

#include <ATen/ops/empty.h>
#include <fmt/format.h>
#include <torch/csrc/jit/serialization/export.h>
#include <torch/csrc/jit/serialization/pickle.h>

#include "emp/core/errors.hpp"
#include "emp/core/files.hpp"

namespace emp {

void save_tensors(const std::filesystem::path& path, const NamedTensors& tensors) {
  const c10::Dict<std::string, Tensor> dictionary;
  // A copy, because a view would be saved with all of the storage behind it.
  for (const auto& [name, tensor] : tensors)
    dictionary.insert(name, tensor.detach().cpu().clone(at::MemoryFormat::Contiguous));
  // Not pickle_save: its type tags make torch.load refuse the file unless it may run arbitrary
  // code.
  std::string pickle;
  torch::jit::Pickler pickler(
      [&](const char* data, std::size_t size) { pickle.append(data, size); }, nullptr, nullptr,
      nullptr, nullptr,
      /*tag_aggregates=*/false);
  pickler.protocol();
  pickler.pushIValue(dictionary);
  pickler.stop();
  std::string bytes;
  caffe2::serialize::PyTorchStreamWriter archive([&](const void* data, std::size_t size) {
    bytes.append(static_cast<const char*>(data), size);
    return size;
  });
  torch::jit::writeArchiveAndTensors("data", pickle.data(), pickle.size(), pickler.tensorData(),
                                     archive);
  archive.writeEndOfFile();
  write_file(path, bytes);
}

NamedTensors load_tensors(const std::filesystem::path& path) {
  constexpr int max_mebibytes = 8192;
  const std::string bytes = read_file(path, max_mebibytes);
  try {
    NamedTensors tensors;
    for (const auto& item : torch::jit::pickle_load({bytes.begin(), bytes.end()}).toGenericDict()) {
      tensors[item.key().toStringRef()] = item.value().toTensor();
    }
    return tensors;
  } catch (const std::exception&) {
    throw InputError(
        fmt::format("{} is damaged, or is not a dictionary of tensors", path.string()));
  }
}

Tensor text_to_tensor(const std::string& text) {
  Tensor bytes = at::empty(std::ssize(text), at::kByte);
  std::ranges::copy(text, bytes.data_ptr<std::uint8_t>());
  return bytes;
}

std::string tensor_to_text(const Tensor& bytes) {
  const Tensor dense = bytes.contiguous();
  return {dense.data_ptr<std::uint8_t>(), dense.data_ptr<std::uint8_t>() + dense.numel()};
}

}  // namespace emp
