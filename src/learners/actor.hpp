#pragma once

#include "emp/core/box.hpp"
#include "emp/games/zero_sum/definition.hpp"
#include "learners/settings.hpp"
#include "nets/multi_mlp.hpp"

namespace emp {

/// The affine map between a box and [-1, 1], along the last dimension of a tensor.
class UnitScale {
 public:
  UnitScale(const Box& box, const at::TensorOptions& options);

  Tensor to_unit(const Tensor& x) const;
  Tensor from_unit(const Tensor& x) const;
  const Tensor& half_widths() const { return half_widths_; }

 private:
  Tensor centres_;
  Tensor half_widths_;
};

/// A network whose outputs lie in one player's control set, with a box as [-1, 1].
class Actor {
 public:
  Actor(ControlSet set, MultiMlp network) : set_(set), network_(std::move(network)) {}

  /// [N, controls] from [N, inputs].
  Tensor operator()(const Tensor& inputs) const { return squash(network_.values(inputs)); }
  /// With the derivatives by the inputs: [N, controls, 1 + inputs].
  Tensor jets(const Tensor& inputs) const;
  /// Maps the network's outputs into the set.
  Tensor squash(const Tensor& outputs) const;

  Actor frozen() const { return {set_, network_.frozen()}; }
  ControlSet set() const { return set_; }
  const MultiMlp& network() const { return network_; }

 private:
  Tensor softened_length(const Tensor& outputs) const;

  ControlSet set_;
  MultiMlp network_;
};

/// A player's number of controls, and their set.
struct ActionSet {
  int size = 1;
  ControlSet set = ControlSet::box;
};
using ActionSets = std::array<ActionSet, two_players>;

/// An actor for each player.
class Actors {
 public:
  Actors(const ActionSets& sets, const MlpShape& shape, Backend backend, const RandomStream& random,
         const at::TensorOptions& options);

  /// Both players' actions: [N, u].
  Tensor operator()(const Tensor& inputs) const;
  const Actor& operator[](int player) const { return actors_[player]; }

  Actors frozen() const;
  std::vector<Mlp> networks() const;

 private:
  std::vector<Actor> actors_;
};

}  // namespace emp
