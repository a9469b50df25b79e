// Makes the stand-in a device of LibTorch's. Each operator runs the CPU's kernel on the same bytes.

#include <algorithm>

#include <ATen/EmptyTensor.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <ATen/detail/PrivateUse1HooksInterface.h>
#include <ATen/ops/_reshape_alias_native.h>
#include <ATen/ops/as_strided_native.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/empty_like.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/unfold_native.h>
#include <ATen/ops/view_native.h>
#include <c10/core/impl/DeviceGuardImplInterface.h>
#include <torch/library.h>

#include "stand_in/stream.hpp"

namespace emp::stand_in {
namespace {

using at::Tensor;
using torch::jit::Stack;

struct Hooks final : at::PrivateUse1HooksInterface {
  bool hasPrimaryContext(c10::DeviceIndex /*index*/) const override { return true; }
};

/// Autograd orders an accelerator's work by events, which one stream does not need.
struct Guard final : c10::impl::DeviceGuardImplInterface {
  c10::DeviceType type() const override { return c10::kPrivateUse1; }
  c10::Device exchangeDevice(c10::Device) const override { return fake_device(); }
  c10::Device getDevice() const override { return fake_device(); }
  void setDevice(c10::Device) const override {}
  void uncheckedSetDevice(c10::Device) const noexcept override {}
  c10::Stream getStream(c10::Device) const override {
    return c10::Stream(c10::Stream::DEFAULT, fake_device());
  }
  c10::Stream exchangeStream(c10::Stream stream) const override { return stream; }
  c10::DeviceIndex deviceCount() const noexcept override { return 1; }
  void record(void**, const c10::Stream&, c10::DeviceIndex, c10::EventFlag) const override {}
  void block(void*, const c10::Stream&) const override {}
};

constexpr c10::DispatchKeySet device_keys(c10::DispatchKey::PrivateUse1);

/// A CPU tensor on a device tensor's bytes.
Tensor host_view(const Tensor& tensor, Allocations& used) {
  if (tensor.numel() == 0) return at::empty(tensor.sizes(), tensor.dtype());
  return at::from_blob(on_host(reinterpret_cast<std::uintptr_t>(tensor.data_ptr()), used),
                       tensor.sizes(), tensor.strides(), at::TensorOptions(tensor.dtype()));
}

Tensor allocate(at::IntArrayRef sizes, std::optional<at::ScalarType> type,
                std::optional<at::Layout>, std::optional<at::Device>, std::optional<bool>,
                std::optional<at::MemoryFormat> format) {
  return at::detail::empty_generic(sizes, c10::GetAllocator(c10::kPrivateUse1), device_keys,
                                   c10::dtype_or_default(type), format);
}

Tensor allocate_strided(at::IntArrayRef sizes, at::IntArrayRef strides,
                        std::optional<at::ScalarType> type, std::optional<at::Layout>,
                        std::optional<at::Device>, std::optional<bool>) {
  return at::detail::empty_strided_generic(sizes, strides, c10::GetAllocator(c10::kPrivateUse1),
                                           device_keys, c10::dtype_or_default(type));
}

const Tensor& resize(const Tensor& tensor, at::IntArrayRef sizes, std::optional<at::MemoryFormat>) {
  if (tensor.sizes() != sizes) {
    if (tensor.numel() != c10::multiply_integers(sizes)) {
      TORCH_CHECK(tensor.numel() == 0, "the stand-in grows only empty tensors");
      tensor.unsafeGetTensorImpl()->set_storage_keep_dtype(
          at::empty(sizes, tensor.options()).storage());
    }
    tensor.unsafeGetTensorImpl()->set_sizes_contiguous(sizes);
  }
  return tensor;  // NOLINT(bugprone-return-const-ref-from-parameter): the operator's signature.
}

Tensor copy_from(const Tensor& source, const Tensor& target, bool /*non_blocking*/) {
  Allocations used;
  const auto view = [&](const Tensor& x) { return x.is_cpu() ? x.detach() : host_view(x, used); };
  const auto copy = [from = view(source), to = view(target)] { to.copy_(from); };
  if (source.device() == target.device()) {
    note_launch({"a copy", used, copy});
  } else {
    note_host_wait("a copy");
  }
  copy();
  return target;
}

/// One call of any other operator.
class Call {
 public:
  Call(const c10::OperatorHandle& op, Stack arguments)
      : op_(op), name_(c10::toString(op.operator_name())), arguments_(std::move(arguments)) {
    for (const c10::IValue& argument : arguments_) on_host_.push_back(to_host(argument));
    // Indexing has the first tag for the sake of masks, which `to_host` looks for.
    if ((op.hasTag(at::Tag::dynamic_output_shape) && !name_.starts_with("aten::index.")) ||
        op.hasTag(at::Tag::data_dependent_output))
      note_host_wait(name_);
  }

  Stack run() && {
    Stack results = on_host_;
    op_.callBoxed(results);
    // For each result that the CPU's kernel allocates, where on the device it goes.
    std::vector<Tensor> targets(results.size());
    for (std::size_t i = 0; i < results.size(); ++i) {
      TORCH_CHECK(!results[i].isList(), "the stand-in lacks ", name_);
      if (!results[i].isTensor() || !results[i].toTensor().defined()) continue;
      const Tensor result = results[i].toTensor();
      Tensor on_device = written_argument(i);
      if (!on_device.defined() || on_device.numel() == 0) {
        on_device = on_device.defined() ? on_device.resize_(result.sizes())
                                        : at::empty_like(result, fake_device());
        targets[i] = host_view(on_device, used_).copy_(result);
      }
      results[i] = on_device;
    }
    note_launch({name_, std::move(used_), [op = op_, arguments = std::move(on_host_), targets] {
                   Stack stack = arguments;
                   op.callBoxed(stack);
                   for (std::size_t i = 0; i < targets.size(); ++i) {
                     if (targets[i].defined()) targets[i].copy_(stack[i].toTensor());
                   }
                 }});
    return results;
  }

 private:
  /// The argument that an in-place or `out` operator returns as that result.
  Tensor written_argument(std::size_t result) const {
    const c10::AliasInfo* alias = op_.schema().returns()[result].alias_info();
    if (alias == nullptr) return {};
    TORCH_CHECK(alias->isWrite(), "the stand-in lacks the view ", name_);
    const auto& parameters = op_.schema().arguments();
    const auto found = std::ranges::find_if(parameters, [&](const c10::Argument& parameter) {
      return parameter.alias_info() != nullptr && *parameter.alias_info() == *alias;
    });
    return arguments_.at(found - parameters.begin()).toTensor();
  }

  Tensor tensor_to_host(const Tensor& tensor) {
    if (!tensor.defined()) return tensor;
    if (!tensor.is_cpu()) return host_view(tensor, used_);
    TORCH_CHECK(tensor.dim() == 0, "a CPU tensor meets a device tensor in ", name_);
    // CUDA takes such a number by value.
    return tensor.unsafeGetTensorImpl()->is_wrapped_number() ? tensor : tensor.detach().clone();
  }

  /// CUDA copies indices from the host itself, and has the host count a mask's entries.
  Tensor index_to_host(const Tensor& index) {
    if (!index.defined()) return index;
    if (index.is_cpu() || index.scalar_type() == at::kBool) note_host_wait(name_);
    return index.is_cpu() ? index : host_view(index, used_);
  }

  c10::IValue to_host(const c10::IValue& value) {
    if (value.isTensor()) return tensor_to_host(value.toTensor());
    if (value.isDevice()) return c10::Device(c10::kCPU);
    if (value.isTensorList()) {
      std::vector<Tensor> tensors = value.toTensorVector();
      for (Tensor& tensor : tensors) tensor = tensor_to_host(tensor);
      return tensors;
    }
    if (value.isOptionalTensorList()) {
      c10::List<std::optional<Tensor>> indices;
      for (const std::optional<Tensor>& index : value.toOptionalTensorVector())
        indices.push_back(index ? std::optional(index_to_host(*index)) : std::nullopt);
      return indices;
    }
    return value;
  }

  c10::OperatorHandle op_;
  std::string name_;
  Stack arguments_;
  Stack on_host_;
  Allocations used_;
};

void run_operator(const c10::OperatorHandle& op, Stack* stack) {
  for (c10::IValue& result :
       Call(op, torch::jit::pop(*stack, op.schema().arguments().size())).run())
    stack->push_back(std::move(result));
}

bool register_backend() noexcept {
  static Hooks hooks;
  static const Guard guard;
  c10::register_privateuse1_backend("standin");
  c10::SetAllocator(c10::kPrivateUse1, &allocator());
  at::RegisterPrivateUse1HooksInterface(&hooks);
  const c10::impl::DeviceGuardImplRegistrar registrar(c10::kPrivateUse1, &guard);

  constexpr c10::DispatchKey key = c10::DispatchKey::PrivateUse1;
  static torch::Library own(torch::Library::IMPL, "aten", key, __FILE__, __LINE__);
  own.impl("empty.memory_format", allocate);
  own.impl("empty_strided", allocate_strided);
  own.impl("resize_", resize);
  own.impl("_copy_from", copy_from);
  own.impl("as_strided", at::native::as_strided_tensorimpl);
  own.impl("view", at::native::view);
  own.impl("unfold", at::native::unfold);
  own.impl("_reshape_alias", at::native::_reshape_alias);
  static torch::Library others(torch::Library::IMPL, "_", key, __FILE__, __LINE__);
  others.fallback(torch::CppFunction::makeFromBoxedFunction<&run_operator>());
  return true;
}

[[maybe_unused]] const bool is_backend_registered = register_backend();

}  // namespace
}  // namespace emp::stand_in
