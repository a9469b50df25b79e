#pragma once

/// One team's worst-case safety value. With ℓ its least gap,
///
///     V(x, t) = max over its controls, min over the others', of the least ℓ from t to T
///
/// The network's form is V = ℓ + scale (1 - t/T) N.

#include "learners/reach/settings.hpp"
#include "learners/value_network.hpp"

namespace emp {

class Guard {
 public:
  Guard(std::shared_ptr<const Game> game, const ReachSettings& settings, int player,
        ValueNetwork network);

  /// The jets of ℓ and of V: [1, N, 2 + x].
  Tensor gap_jets(const States& at) const;
  Tensor jets(const States& at) const { return network_.jets(at, gap_jets(at)); }

  /// The team's least gap while `controls` are held: [N].
  Tensor least_gaps(const States& at, const Tensor& controls, const ControlPeriod& period) const;

  /// The team's controls that raise a function with these jets most, and the others' that lower it
  /// most: [N, u].
  Tensor saddle(const States& at, const Tensor& jets) const;

  Guard frozen() const;
  const ValueNetwork& network() const { return network_; }
  const std::vector<int>& team() const { return team_; }

 private:
  std::shared_ptr<const Game> game_;
  std::vector<int> team_;
  ValueNetwork network_;
  Tensor signs_;  ///< [P, 1, 1]
  Tensor lowest_;
  Tensor highest_;
};

}  // namespace emp
