#include "core/gpu.hpp"
#include "nets/backends.hpp"
#include "nets/fused_block.hpp"
#include "nets/pullback.hpp"

namespace emp {
namespace {

/// A longer tape falls out of the CPU's cache, and recomputing it is then faster than reading it.
constexpr int64_t max_tape_bytes = int64_t{8} << 20;

fused::gpu::Job plan_on_gpu(const fused::Pass<float>& pass, bool is_backward) {
  const GpuLimits limits = the_gpu().limits();
  return fused::gpu::plan(pass, is_backward, limits.shared_bytes, limits.multiprocessors);
}

/// One call of the operation. It owns what backward will read.
struct Call {
  MlpShape shape;
  Tensor packed;
  Tensor inputs;
  Tensor tape;

  template <class T>
  fused::Pass<T> pass() const {
    return {.shape = shape,
            .packed = packed.data_ptr<T>(),
            .rows = inputs.size(0),
            .inputs = inputs.data_ptr<T>(),
            .tape = tape.defined() ? tape.data_ptr<T>() : nullptr};
  }

  void forward(const Tensor& jets) const {
    if (!inputs.is_cpu()) {
      fused::gpu::Job job = plan_on_gpu(pass<float>(), false);
      job.jets = jets.data_ptr<float>();
      launch_on_gpu(fused::gpu::kernel_file, job, inputs.size(0));
      return;
    }
    with_scalar_of(inputs, [&]<class T> { fused::cpu::forward(pass<T>(), jets.data_ptr<T>()); });
  }

  /// Partial sums of the gradient by the folded parameters, one a row.
  Tensor backward(const Tensor& cotangents) const {
    const auto allocate = [&](int chunks) {
      return empty_as(inputs, {chunks, whole_vectors(shape.num_parameters())});
    };
    if (!inputs.is_cpu()) {
      fused::gpu::Job job = plan_on_gpu(pass<float>(), true);
      Tensor sums = allocate(job.blocks);
      job.cotangents = cotangents.data_ptr<float>();
      job.gradients = rows_of<float>(sums);
      launch_on_gpu(fused::gpu::kernel_file, job, inputs.size(0));
      return sums;
    }
    Tensor sums = allocate(fused::cpu::num_chunks(inputs.size(0)));
    with_scalar_of(inputs, [&]<class T> {
      fused::cpu::backward(pass<T>(), cotangents.data_ptr<T>(),
                           {static_cast<int>(sums.size(0)), rows_of<T>(sums)});
    });
    return sums;
  }
};

Tensor allocate_tape(const MlpShape& shape, const Tensor& inputs) {
  const int64_t size = fused::cpu::tape_size(shape, inputs.size(0));
  return inputs.is_cpu() && size * inputs.element_size() <= max_tape_bytes ? empty_as(inputs, size)
                                                                           : Tensor();
}

Tensor parameter_gradient(const Call& call, const Tensor& parameters, const Tensor& cotangents) {
  TORCH_CHECK(!c10::GradMode::is_enabled(),
              "the fused operation has no second derivative by its parameters. "
              "Use --set network.backend=reference");
  Tensor sums = call.backward(cotangents);
  // One crew has too few threads for the hundreds of partial sums that a GPU leaves.
  if (!sums.is_cpu()) sums = sums.slice(1, 0, parameters.numel()).sum(0, true);
  Tensor gradient = empty_as(parameters, parameters.sizes());
  with_scalar_of(parameters, [&]<class T> {
    fused::unpack_gradient(launch_on(parameters, 0), call.shape, parameters.data_ptr<T>(),
                           {static_cast<int>(sums.size(0)), rows_of<T>(sums)},
                           gradient.data_ptr<T>());
  });
  return gradient;
}

}  // namespace

bool has_fused_kernels(const MlpShape& shape, const Tensor& parameters) {
  if (parameters.is_cpu()) return fused::cpu::supports(shape);
  return parameters.scalar_type() == at::kFloat && fused::gpu::has_kernels_for(shape) &&
         plan_on_gpu({.shape = shape}, true).blocks > 0;
}

Tensor pack_weights(const MlpShape& shape, const Tensor& parameters) {
  Tensor packed = empty_as(parameters, PackedLayout{shape}.size());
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
  const Call call{shape, packed, inputs, needs_backward ? allocate_tape(shape, inputs) : Tensor()};
  Tensor jets = empty_as(inputs, {inputs.size(0), 1 + shape.inputs});
  call.forward(jets);
  if (needs_backward) {
    attach_pullback(jets, parameters, [=](const Tensor& cotangents) {
      return parameter_gradient(call, parameters, cotangents);
    });
  }
  return jets;
}

}  // namespace emp
