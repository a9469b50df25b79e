#pragma once

/// One function of time and state for each player, such as a cost to go.
/// The players of a symmetric game share one network.

#include <memory>
#include <vector>

#include "learners/encoder.hpp"
#include "learners/model_tensors.hpp"
#include "nets/mlp.hpp"

namespace emp {

/// How a network's output N becomes the function.
struct OutputForm {
  double scale = 1;
  /// g + scale (1 - t/T) N, which meets the terminal cost g exactly. Otherwise, scale N.
  bool meets_terminal_cost = false;
};

class ValueNetwork {
 public:
  /// `shape.inputs` is set from the game. For the last two, see Encoder.
  ValueNetwork(std::shared_ptr<const Game> game, MlpShape shape, Backend backend, OutputForm form,
               const RandomStream& random, const at::TensorOptions& options,
               const std::optional<BudgetRange>& budgets = {}, std::optional<int> only_player = {});

  /// For a network of one player in a symmetric game: the same weights in another's seat.
  ValueNetwork seen_by(int player) const;

  /// Each player's jet (see `queries.hpp`): [P, N, 2 + x]. It is differentiable by the parameters.
  /// `at_horizon`, if defined, replaces the jets of g, and is overwritten with the result.
  Tensor jets(const States& at, const Tensor& at_horizon = {}) const;

  /// The same for one or two functions with the same shape and inputs, as one operation.
  static std::vector<Tensor> jets_of(std::initializer_list<const ValueNetwork*> functions,
                                     const States& at, const Tensor& at_horizon = {});

  /// See Mlp::frozen.
  ValueNetwork frozen() const;

  /// One for each player, or one for all.
  const std::vector<Mlp>& networks() const { return networks_; }
  const OutputForm& form() const { return form_; }

  Scaling<float> scaling() const { return encoder_.scaling<float>(form_.scale, scale_rate()); }
  const Tensor& features() const { return encoder_.features(); }
  int shared_states() const { return encoder_.shared_states(); }
  /// Views of its layers and features, under `name`.
  NamedTensors weights(const std::string& name) const;

 private:
  double scale_rate() const {
    return form_.meets_terminal_cost ? -form_.scale / game_->info().horizon : 0;
  }

  std::shared_ptr<const Game> game_;
  OutputForm form_;
  Encoder encoder_;
  std::vector<Mlp> networks_;
};

}  // namespace emp
