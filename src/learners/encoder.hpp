#pragma once

#include <optional>

#include "emp/games/batched.hpp"
#include "emp/runtime/scaling.hpp"

namespace emp {

/// The interval of the epigraph's budget z.
using BudgetRange = std::array<double, 2>;

/// Makes each player's network inputs from a time and a state.
///
/// They are scaled from the game's domain to [-1, 1], and periodic states enter as a sine and a
/// cosine. The game's own features follow them. In a symmetric game each player sees itself first,
/// so all can share a network.
class Encoder {
 public:
  /// With `budgets`, each row holds the state and then a budget for each player, who sees its own.
  /// With `only_player`, P is 1.
  Encoder(std::shared_ptr<const Game> game, const at::TensorOptions& options,
          const std::optional<BudgetRange>& budgets = {}, std::optional<int> only_player = {});

  /// [P, N, inputs].
  Tensor operator()(const States& at) const;

  /// Undefined if the game has none.
  Tensor own_features(const States& at) const;

  int players() const { return static_cast<int>(features_.size(0)); }
  int64_t inputs() const { return features_.size(1); }
  /// Each player's number of states if all share a network, and otherwise 0.
  int shared_states() const { return shared_states_; }
  /// All but what depends on the points.
  template <class T>
  Scaling<T> scaling(double scale, double scale_rate) const {
    return {.players = players(),
            .inputs = static_cast<int>(inputs()),
            .features = player_rows_of<const T>(features_),
            .scale = static_cast<T>(scale),
            .scale_rate = static_cast<T>(scale_rate),
            .shared_states = shared_states_,
            .states = game_->info().num_states()};
  }
  /// How each player's inputs are made: [P, inputs, 4]. See `scaling.hpp`.
  const Tensor& features() const { return features_; }

 private:
  friend struct TensorScaling;

  std::shared_ptr<const Game> game_;
  Tensor features_;
  int columns_;
  int shared_states_;
  int first_player_;
};

}  // namespace emp
