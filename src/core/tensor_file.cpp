#include "emp/core/tensor_file.hpp"

#include <sstream>

#include <ATen/EmptyTensor.h>
#include <ATen/ops/empty.h>
#include <c10/util/hash.h>
#include <fmt/format.h>
#include <torch/csrc/jit/serialization/export.h>
#include <torch/csrc/jit/serialization/pickler.h>
#include <torch/csrc/jit/serialization/unpickler.h>

#include "core/files.hpp"
#include "emp/core/errors.hpp"

namespace emp {

namespace {

/// LibTorch does not check an archive's own checksums, and damage can crash its unpickler. So the
/// archive's comment, which ends the file, is a checksum of all before it.
constexpr std::string_view seal_prefix = "emp sha1 ";
constexpr std::size_t seal_size = seal_prefix.size() + 40;

std::string seal_of(const std::string& bytes) {
  return std::string(seal_prefix) + c10::sha1(bytes).str();
}

/// A file that another program saved has no seal.
bool has_broken_seal(const std::string& bytes) {
  const std::size_t end = bytes.size() - std::min(bytes.size(), seal_size);
  const std::string_view seal = std::string_view(bytes).substr(end);
  return seal.starts_with(seal_prefix) && seal != seal_of(bytes.substr(0, end));
}

/// As `pickle_load` does, which however trusts every size that the file claims.
NamedTensors unpickle(const std::string& bytes) {
  std::istringstream stream(bytes);
  caffe2::serialize::PyTorchStreamReader archive(&stream);
  std::map<const void*, std::size_t> true_sizes;
  const auto read_record = [&](const std::string& name) {
    TORCH_CHECK(archive.getRecordSize(name) <= bytes.size());  // Nothing is compressed.
    auto [data, size] = archive.getRecord(name);
    true_sizes[data.get()] = size;
    return std::move(data);
  };
  const at::DataPtr pickle = read_record("data.pkl");
  std::string_view unread(static_cast<const char*>(pickle.get()), true_sizes[pickle.get()]);
  torch::jit::Unpickler unpickler(
      [&](char* buffer, std::size_t wanted) {
        const std::size_t size = unread.copy(buffer, wanted);
        unread.remove_prefix(size);
        return size;
      },
      nullptr, nullptr, [&](const std::string& key) { return read_record("data/" + key); },
      at::kCPU);

  NamedTensors tensors;
  for (const auto& item : unpickler.parse_ivalue().toGenericDict()) {
    const Tensor tensor = tensors[item.key().toStringRef()] = item.value().toTensor();
    const std::size_t size = true_sizes[tensor.storage().data()];
    TORCH_CHECK(tensor.storage_offset() >= 0 && tensor.nbytes() <= size &&
                at::detail::computeStorageNbytes(tensor.sizes(), tensor.strides(),
                                                 tensor.element_size(),
                                                 tensor.storage_offset()) <= size);
  }
  return tensors;
}

}  // namespace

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
  bytes[bytes.size() - 2] = static_cast<char>(seal_size);  // The length of the comment.
  write_file(path, bytes + seal_of(bytes));
}

NamedTensors load_tensors(const std::filesystem::path& path) {
  constexpr int max_mebibytes = 8192;
  const std::string bytes = read_file(path, max_mebibytes);
  try {
    TORCH_CHECK(!has_broken_seal(bytes));
    return unpickle(bytes);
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
