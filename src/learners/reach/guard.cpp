#include "learners/reach/guard.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/where.h>

namespace emp {

Guard::Guard(std::shared_ptr<const Game> game, const ReachSettings& settings, int player,
             ValueNetwork network)
    : game_(std::move(game)), team_(settings.team_of(player)), network_(std::move(network)) {
  const GameInfo& info = game_->info();
  std::vector<double> signs(info.players, 1);
  for (const int member : team_) signs[member] = -1;
  Box bounds = settings.assumed;
  for (int j = 0; j < bounds.size(); ++j) {
    if (signs[info.control_owners[j]] > 0) continue;
    bounds.lower[j] = info.controls.lower[j];
    bounds.upper[j] = info.controls.upper[j];
  }
  const at::TensorOptions options = network_.features().options();
  signs_ = to_tensor(signs, {-1, 1, 1}).to(options);
  lowest_ = to_tensor(bounds.lower).to(options);
  highest_ = to_tensor(bounds.upper).to(options);
}

Tensor Guard::gap_jets(const States& at) const {
  const Tensor all = emp::gap_jets(*game_, at);
  Tensor least = all.narrow(0, team_.front(), 1);
  for (const int ally : std::span(team_).subspan(1)) {
    const Tensor own = all.narrow(0, ally, 1);
    least = at::where(own.narrow(2, jet::value, 1) < least.narrow(2, jet::value, 1), own, least);
  }
  return least;
}

Tensor Guard::least_gaps(const States& at, const Tensor& controls,
                         const ControlPeriod& period) const {
  const Tensor all = emp::least_gaps(*game_, at, controls, period).amin(2);
  Tensor least = all[team_.front()];
  for (const int ally : std::span(team_).subspan(1)) least = least.minimum(all[ally]);
  return least;
}

Tensor Guard::saddle(const States& at, const Tensor& jets) const {
  return optimal_controls(*game_, at, {}, jets * signs_).clamp_(lowest_, highest_);
}

Guard Guard::frozen() const {
  Guard copy = *this;
  copy.network_ = network_.frozen();
  return copy;
}

}  // namespace emp
