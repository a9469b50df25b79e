#include "learners/validation.hpp"

namespace emp {

SelfPlay::SelfPlay(const Game& game, Trajectories plays)
    : played(std::move(plays)), periods(period_outcomes(game, played, Derivatives::none)) {
  const Totals result = totals(game, played, periods);
  collisions = result.collided().sum().item<int64_t>();
  cost = result.costs.sum(0).mean().item<double>();
}

NamedNumbers SelfPlay::figures() const {
  return {{"validation_collisions", static_cast<double>(collisions)}, {"validation_cost", cost}};
}

NamedNumbers validate(const Game& game, const Policy& policy, const TimeGrid& grid,
                      const at::TensorOptions& options) {
  const Tensor starts = sample_box(game.info().starts, RandomStream(Purpose::validation), 512);
  return SelfPlay(game, simulate(game, self_play(*policy.start_plays()), starts.to(options), grid))
      .figures();
}

}  // namespace emp
