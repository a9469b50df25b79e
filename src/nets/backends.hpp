#pragma once

/// The two implementations of `Mlp::jets`.

#include "nets/mlp.hpp"

namespace emp {

Tensor reference_jets(const MlpShape& shape, const Tensor& parameters, const Tensor& inputs);

bool has_fused_kernels(const MlpShape& shape, const Tensor& parameters);
Tensor pack_weights(const MlpShape& shape, const Tensor& parameters);
Tensor fused_jets(const MlpShape& shape, const Tensor& parameters, const Tensor& packed,
                  const Tensor& inputs);

}  // namespace emp
