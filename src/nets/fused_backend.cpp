#include <algorithm>

#include "core/gpu.hpp"
#include "nets/backends.hpp"
#include "nets/fused_block.hpp"
#include "nets/pullback.hpp"

namespace emp {
namespace {

/// A longer tape falls out of the CPU's cache, and recomputing it is then faster than reading it.
constexpr int64_t max_tape_bytes = int64_t{8} << 20;

fused::gpu::Job plan_on_gpu(const fused::Passes<float>& passes, bool is_backward) {
  const GpuLimits limits = the_gpu().limits();
  return fused::gpu::plan(passes, is_backward, limits.shared_bytes, limits.multiprocessors);
}

template <class T>
fused::Parameters<T> view_of(const MlpShape& shape, const std::vector<Tensor>& parameters) {
  TORCH_CHECK(parameters.size() <= fused::most_networks, "too many networks for one operation");
  fused::Parameters<T> view{.shape = shape, .count = 0};
  for (const Tensor& own : parameters) view.of[view.count++] = own.data_ptr<T>();
  return view;
}

/// One call of the operation. It owns what backward will read.
struct Call {
  MlpShape shape;
  std::vector<Tensor> packed;
  Tensor inputs;
  Tensor tapes;

  int networks() const { return static_cast<int>(packed.size()); }
  int64_t rows() const { return inputs.size(1); }

  template <class T>
  fused::Passes<T> passes() const {
    const fused::Parameters<T> weights = view_of<T>(shape, packed);
    fused::Passes<T> all{.count = networks()};
    for (int k = 0; k < networks(); ++k) {
      all.of[k] = {.shape = shape,
                   .packed = weights.of[k],
                   .rows = rows(),
                   .inputs = player_rows_of<const T>(inputs)(k % inputs.size(0), 0),
                   .tape = rows_of<T>(tapes)[k]};
    }
    return all;
  }

  void forward(const Tensor& jets) const {
    if (!inputs.is_cpu()) {
      fused::gpu::Job job = plan_on_gpu(passes<float>(), false);
      job.jets = jets.data_ptr<float>();
      launch_on_gpu(fused::gpu::kernel_file, job, rows());
      return;
    }
    with_scalar_of(inputs, [&]<class T> { fused::cpu::forward(passes<T>(), jets.data_ptr<T>()); });
  }

  /// Partial sums of the gradient by the folded parameters: [networks, chunks, parameters].
  Tensor backward(const Tensor& cotangents) const {
    const auto allocate = [&](int chunks) {
      return empty_as(inputs, {networks(), chunks, whole_vectors(shape.num_parameters())});
    };
    if (!inputs.is_cpu()) {
      fused::gpu::Job job = plan_on_gpu(passes<float>(), true);
      const Tensor sums = allocate(job.blocks);
      job.cotangents = cotangents.data_ptr<float>();
      job.gradients = rows_of<float>(sums.flatten(0, 1));
      launch_on_gpu(fused::gpu::kernel_file, job, rows());
      // One crew has too few threads for so many partial sums.
      return sums.sum(1, true);
    }
    Tensor sums = allocate(fused::cpu::num_chunks(rows()));
    with_scalar_of(inputs, [&]<class T> {
      fused::cpu::backward(passes<T>(), cotangents.data_ptr<T>(),
                           {static_cast<int>(sums.size(1)), rows_of<T>(sums.flatten(0, 1))});
    });
    return sums;
  }

  void allocate_tapes() {
    const int64_t size = fused::cpu::tape_size(shape, rows());
    if (inputs.is_cpu() && size * inputs.element_size() <= max_tape_bytes)
      tapes = empty_as(inputs, {networks(), size});
  }
};

std::vector<Tensor> parameter_gradients(const Call& call, const std::vector<Tensor>& parameters,
                                        const Tensor& cotangents) {
  TORCH_CHECK(!c10::GradMode::is_enabled(),
              "the fused operation has no second derivative by its parameters. "
              "Use --set network.backend=reference");
  const Tensor sums = call.backward(cotangents);
  const Tensor gradients = empty_as(sums, {call.networks(), call.shape.num_parameters()});
  with_scalar_of(sums, [&]<class T> {
    fused::unpack_gradients(launch_on(sums, 0), view_of<T>(call.shape, parameters),
                            {static_cast<int>(sums.size(1)), rows_of<T>(sums.flatten(0, 1))},
                            rows_of<T>(gradients));
  });
  return gradients.unbind();
}

}  // namespace

bool has_fused_kernels(const MlpShape& shape, const Tensor& parameters) {
  if (parameters.is_cpu()) return fused::cpu::supports(shape);
  return parameters.scalar_type() == at::kFloat && fused::gpu::has_kernels_for(shape) &&
         plan_on_gpu({.of = {{.shape = shape}}}, true).blocks > 0;
}

Tensor pack_weights(const MlpShape& shape, const std::vector<Tensor>& parameters) {
  Tensor packed = empty_as(parameters[0], {std::ssize(parameters), PackedLayout{shape}.size()});
  with_scalar_of(packed, [&]<class T> {
    fused::pack(launch_on(packed, 0), view_of<T>(shape, parameters), rows_of<T>(packed));
  });
  return packed;
}

Tensor fused_jets(const MlpShape& shape, const std::vector<Tensor>& parameters,
                  const std::vector<Tensor>& packed, const Tensor& inputs) {
  TORCH_CHECK(!is_tracked(inputs),
              "the fused operation has no derivative by its inputs beyond the one that it "
              "returns. Use --set network.backend=reference");
  const bool needs_backward = std::ranges::any_of(parameters, is_tracked);
  Call call{shape, packed, inputs};
  if (needs_backward) call.allocate_tapes();
  Tensor jets = empty_as(inputs, {call.networks() * call.rows(), 1 + shape.inputs});
  call.forward(jets);
  if (needs_backward) {
    attach_pullback(jets, parameters, [=](const Tensor& cotangents) {
      return parameter_gradients(call, parameters, cotangents);
    });
  }
  return jets;
}

}  // namespace emp
