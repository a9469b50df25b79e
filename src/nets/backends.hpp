#pragma once

/// The two implementations of `Mlp::jets`.

#include "nets/mlp.hpp"

namespace emp {

Tensor reference_jets(const MlpShape& shape, const Tensor& parameters, const Tensor& inputs);

bool has_fused_kernels(const MlpShape& shape, const Tensor& parameters);

/// A row for each network.
Tensor pack_weights(const MlpShape& shape, const std::vector<Tensor>& parameters);

/// See `Mlp::jets_of`.
Tensor fused_jets(const MlpShape& shape, const std::vector<Tensor>& parameters,
                  const std::vector<Tensor>& packed, const Tensor& inputs);

}  // namespace emp
