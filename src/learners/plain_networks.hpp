#pragma once

#include "learners/value_network.hpp"
#include "runtime/value_function.hpp"

namespace emp {

/// Holds the weights that the runtime's value functions point to.
class PlainNetworks {
 public:
  /// `by_player` is one network for all players, or one for each. Null is a player without any.
  runtime::ValueFunction add(const std::vector<const ValueNetwork*>& by_player, int players);

  /// The tensor that begins at one of those pointers.
  const Tensor& at(const float* pointer) const { return arrays_.at(pointer); }

 private:
  std::map<const float*, Tensor> arrays_;
};

}  // namespace emp
