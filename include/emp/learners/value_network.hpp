#pragma once

/// One function of time and state for each player, such as a cost to go.
///
/// Inputs are scaled from the game's domain to [-1, 1], and periodic states enter as a sine and a
/// cosine. The players of a symmetric game share one network, which sees the acting player first.

#include <memory>
#include <vector>

#include "emp/games/batched.hpp"
#include "emp/nets/mlp.hpp"

namespace emp {

/// How a network's output N becomes the function.
struct OutputForm {
  double scale = 1;
  /// g + scale (1 - t/T) N, which meets the terminal cost g exactly. Otherwise, scale N.
  bool meets_terminal_cost = false;
};

class ValueNetwork {
 public:
  /// `shape.inputs` is set from the game.
  ValueNetwork(std::shared_ptr<const Game> game, MlpShape shape, Backend backend, OutputForm form,
               const RandomStream& random, const at::TensorOptions& options);

  /// Each player's jet (see `queries.hpp`): [P, N, 2 + x]. It is differentiable by the parameters.
  Tensor jets(const States& at) const;

  /// See Mlp::frozen.
  ValueNetwork frozen() const;

  /// One for each player, or one for both.
  const std::vector<Mlp>& networks() const { return networks_; }
  const OutputForm& form() const { return form_; }

  /// How each player's inputs are made: [P, inputs, 4]. See `frame.hpp`.
  const Tensor& features() const { return features_; }

 private:
  std::shared_ptr<const Game> game_;
  OutputForm form_;
  Tensor features_;
  std::vector<Mlp> networks_;
};

}  // namespace emp
