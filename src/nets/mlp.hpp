#pragma once

/// A small network that returns its value together with its input gradient.
///
///     Mlp net(shape, Backend::fused, random, options);
///     const Tensor jets = net.jets(inputs);  // [N, 1 + inputs]: y, then ∇ₓy
///     loss(jets).backward();                 // fills net.parameters().grad()

#include "emp/core/random.hpp"
#include "emp/core/tensors.hpp"
#include "emp/runtime/shape.hpp"

namespace emp {

enum class Backend : std::uint8_t {
  fused,      ///< One operation, with derivatives by the parameters only.
  reference,  ///< Plain LibTorch autograd, with every derivative.
};

class Mlp {
 public:
  /// Draws the initial weights. A width that the fused kernels lack is padded with idle units, and
  /// one that is too large for them runs on the reference backend.
  Mlp(const MlpShape& shape, Backend backend, const RandomStream& random,
      const at::TensorOptions& options);

  /// [N, 1 + inputs] from [N, inputs].
  Tensor jets(const Tensor& inputs) const;

  /// The same for up to 12 networks of one shape and backend, as one operation. They take the parts
  /// of `inputs` [parts, N, inputs] in turn, and their results follow one another.
  static Tensor jets_of(std::span<const Mlp> networks, const Tensor& inputs);

  /// A copy of today's weights that is cheaper to call and takes no part in autograd.
  Mlp frozen() const;

  /// Today's weights as the kernels take them, for `padded_shape`.
  static std::vector<Tensor> packed(std::span<const Mlp> networks);
  const MlpShape& padded_shape() const { return padded_shape_; }

  /// The same as the runtime takes them: floats on the CPU, and the shape that they have.
  std::pair<Tensor, MlpShape> packed_for_runtime() const;

  /// One flat vector, laid out as MlpShape says. Copies of an Mlp share it.
  const Tensor& parameters() const { return parameters_; }
  const MlpShape& shape() const { return shape_; }
  Backend backend() const { return backend_; }

 private:
  Tensor padded_parameters() const;

  MlpShape shape_;
  MlpShape padded_shape_;
  Backend backend_;
  Tensor parameters_;
  Tensor padding_;  ///< Where the padded parameters come from, if there is padding.
  Tensor packed_;   ///< Only in a frozen copy on the fused backend.
};

/// Views of one hidden layer's parameters. `weights` is [fan in, width].
struct LayerViews {
  Tensor weights;
  Tensor bias;
  Tensor slope;
};

/// Views of all parameters. The last layer is the output, which has no slope.
std::vector<LayerViews> layer_views(const MlpShape& shape, const Tensor& parameters);

}  // namespace emp
