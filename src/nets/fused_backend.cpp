#include <ATen/ops/zeros.h>

#include "emp/nets/pullback.hpp"
#include "nets/backends.hpp"
#include "nets/fused.hpp"

namespace emp {
namespace {

/// A longer tape falls out of the cache, and recomputing it is then faster than reading it.
constexpr int64_t max_tape_bytes = int64_t{8} << 20;

template <class T>
fused::Pass<T> pass_of(const MlpShape& shape, const Tensor& packed, const Tensor& inputs,
                       const Tensor& tape) {
  return {.shape = shape,
          .packed = packed.data_ptr<T>(),
          .rows = inputs.size(0),
          .inputs = inputs.data_ptr<T>(),
          .tape = tape.defined() ? tape.data_ptr<T>() : nullptr};
}

Tensor allocate_tape(const MlpShape& shape, const Tensor& inputs) {
  const int64_t size = fused::cpu::tape_size(shape, inputs.size(0));
  return size * inputs.element_size() <= max_tape_bytes ? empty_as(inputs, size) : Tensor();
}

template <class T>
Tensor parameter_gradient(const fused::Pass<T>& pass, const Tensor& parameters,
                          const Tensor& cotangents) {
  TORCH_CHECK(!c10::GradMode::is_enabled(),
              "the fused operation has no second derivative by its parameters. "
              "Use --set network.backend=reference");
  const int chunks = fused::cpu::num_chunks(pass.rows);
  const int64_t aligned_size = (parameters.numel() + 15) / 16 * 16;
  const Tensor sums = empty_as(parameters, {chunks, aligned_size});
  const fused::PartialSums<T> partial{chunks, rows_of<T>(sums)};
  fused::cpu::backward(pass, cotangents.data_ptr<T>(), partial);
  Tensor gradient = empty_as(parameters, parameters.sizes());
  fused::unpack_gradient(launch_on(parameters, 0), pass.shape, parameters.data_ptr<T>(), partial,
                         gradient.data_ptr<T>());
  return gradient;
}

}  // namespace

bool has_fused_kernels(const MlpShape& shape, const Tensor& /*parameters*/) {
  return fused::cpu::supports(shape);
}

Tensor pack_weights(const MlpShape& shape, const Tensor& parameters) {
  Tensor packed = at::zeros(fused::PackedLayout{shape}.size(), parameters.options());
  with_scalar_of(parameters, [&]<class T> {
    fused::pack(launch_on(parameters, 0), shape, parameters.data_ptr<T>(), packed.data_ptr<T>());
  });
  return packed;
}

Tensor fused_jets(const MlpShape& shape, const Tensor& parameters, const Tensor& packed,
                  const Tensor& inputs) {
  TORCH_CHECK(!is_tracked(inputs),
              "the fused operation has no derivative by its inputs beyond the one that it "
              "returns. Use --set network.backend=reference");
  const bool needs_backward = is_tracked(parameters);
  const Tensor tape = needs_backward ? allocate_tape(shape, inputs) : Tensor();
  Tensor jets = empty_as(inputs, {inputs.size(0), 1 + shape.inputs});
  with_scalar_of(inputs, [&]<class T> {
    fused::cpu::forward(pass_of<T>(shape, packed, inputs, tape), jets.data_ptr<T>());
    if (!needs_backward) return;
    attach_pullback(jets, parameters, [=](const Tensor& cotangents) {
      return parameter_gradient(pass_of<T>(shape, packed, inputs, tape), parameters, cotangents);
    });
  });
  return jets;
}

}  // namespace emp
