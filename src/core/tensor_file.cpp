#include "emp/core/tensor_file.hpp"

#include <ATen/ops/empty.h>
#include <c10/util/hash.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <torch/csrc/jit/serialization/export.h>
#include <torch/csrc/jit/serialization/pickle.h>

#include "emp/core/errors.hpp"
#include "emp/core/files.hpp"

namespace emp {

namespace {

constexpr const char* checksum_key = "checksum";

/// `tensors` must be contiguous and on the CPU.
std::string checksum_of(const NamedTensors& tensors) {
  std::string digests;
  for (const auto& [name, tensor] : tensors) {
    const std::string bytes(static_cast<const char*>(tensor.data_ptr()), tensor.nbytes());
    digests += fmt::format("{} {} {} {}\n", name, c10::toString(tensor.scalar_type()),
                           fmt::join(tensor.sizes(), "x"), c10::sha1(bytes).str());
  }
  return c10::sha1(digests).str();
}

/// Whether the tensor is contiguous and lies within its storage, which unpickling does not check.
bool is_whole(const Tensor& tensor) {
  return tensor.is_cpu() && tensor.is_contiguous() && tensor.storage_offset() == 0 &&
         tensor.nbytes() <= tensor.storage().nbytes();
}

}  // namespace

void save_tensors(const std::filesystem::path& path, const NamedTensors& tensors) {
  NamedTensors copies;
  // A copy, because a view would be saved with all of the storage behind it.
  for (const auto& [name, tensor] : tensors)
    copies[name] = tensor.detach().cpu().clone(at::MemoryFormat::Contiguous);
  const c10::Dict<std::string, Tensor> dictionary;
  dictionary.insert(checksum_key, text_to_tensor(checksum_of(copies)));
  for (const auto& [name, tensor] : copies) dictionary.insert(name, tensor);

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
      TORCH_CHECK(is_whole(item.value().toTensor()));
      tensors[item.key().toStringRef()] = item.value().toTensor();
    }
    const auto checksum = tensors.extract(checksum_key);
    TORCH_CHECK(!checksum || tensor_to_text(checksum.mapped()) == checksum_of(tensors));
    return tensors;
  } catch (const std::exception&) {
    throw InputError(
        fmt::format("{} is damaged, or is not a dictionary of tensors", path.string()));
  }
}

TensorFile::TensorFile(const std::filesystem::path& path, std::string kind, int newest_version)
    : path_(path), kind_(std::move(kind)), tensors_(load_tensors(path)) {
  if (const auto version = entry("format_version", at::kLong).max().item<int64_t>();
      version > newest_version) {
    throw InputError(fmt::format("{} has format version {}, and this release reads up to {}", path_,
                                 version, newest_version));
  }
}

Tensor TensorFile::entry(const std::string& name, at::ScalarType type) const {
  const auto found = tensors_.find(name);
  if (found == tensors_.end() || found->second.scalar_type() != type || found->second.numel() == 0)
    throw InputError(fmt::format("{} is not {}: it lacks '{}'", path_, kind_, name));
  return found->second;
}

std::string TensorFile::text(const std::string& name) const {
  return tensor_to_text(entry(name, at::kByte));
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
