#include "eval/reach/opponents.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/eye.h>
#include <ATen/ops/tensor.h>

#include "emp/sim/opponents.hpp"

namespace emp {
namespace {

/// Each row holds a draw for a tenth of the horizon. Two thirds of the draws lie on a bound.
FeedbackLaw random_opponent(const GameInfo& info, const Box& bounds, const RandomStream& random) {
  return FeedbackLaw([&info, &bounds, random](const States& at) {
    const auto piece = static_cast<uint64_t>(10 * at.times[0].item<double>() / info.horizon + 1e-9);
    const Tensor shares =
        sample_box(Box::cube(bounds.size(), -1, 2), random.fork(piece), at.size()).clamp(0, 1);
    return to_tensor(bounds.lower).lerp(to_tensor(bounds.upper), shares);
  });
}

FeedbackLaw grid_opponent(const GameInfo& info, const Guard& guard, const LevelSet& grid) {
  return FeedbackLaw([&info, &guard, &grid](const States& at) {
    // A control acts over the period to come, and at the horizon itself V says nothing of it.
    const double time = std::min(at.times[0].item<double>(), grid.times[grid.times.size() - 2]);
    const Tensor jets = at.values.new_zeros({1, at.size(), jet::gradient + info.num_states()});
    for (int i = 0; i < info.num_states(); ++i) {
      const Tensor step = (grid.axes[i][1] - grid.axes[i][0]) / 2;
      const Tensor shift = at::eye(info.num_states(), at::kDouble)[i] * step;
      jets.select(2, jet::gradient + i)
          .copy_((grid_values(info, grid, time, at.values + shift) -
                  grid_values(info, grid, time, at.values - shift)) /
                 (2 * step));
    }
    return guard
        .saddle(at.to(guard.network().features().options()),
                jets.to(guard.network().features().options()))
        .to(at.values.options());
  });
}

}  // namespace

Tensor grid_values(const GameInfo& info, const LevelSet& grid, double time, const Tensor& states) {
  const Tensor inside = states.clone();
  for (int i = 0; i < info.num_states(); ++i) {
    if (!info.is_periodic[i]) inside.select(1, i).clamp_(grid.axes[i][0], grid.axes[i][-1]);
  }
  if (info.is_receding()) time = 0;
  const int64_t first =
      std::ranges::upper_bound(grid.times.begin() + 1, grid.times.end() - 1, time) -
      grid.times.begin() - 1;
  const Tensor both = grid.interpolate(info, grid.safety_values.narrow(0, first, 2), inside);
  return both[0].lerp(both[1],
                      (time - grid.times[first]) / (grid.times[first + 1] - grid.times[first]));
}

std::vector<std::string> Contest::opponents() const {
  if (!is_opposed()) return {"learned"};
  std::vector<std::string> all{"learned", "adversarial", "random"};
  if (grid) all.emplace_back("grid");
  return all;
}

Trajectories Contest::play(const Controller& own, const Controller& others,
                           const Tensor& starts) const {
  PlayerControllers seats(evaluator.game.info().players, &others);
  for (const int member : team()) seats[member] = &own;
  return simulate(evaluator.game, seats, starts, evaluator.deployed().grid());
}

Trajectories Contest::play(const Controller& own, const std::string& opponent, const Tensor& starts,
                           int64_t label) const {
  const GameInfo& info = evaluator.game.info();
  const Box& bounds = reach.settings().assumed;
  const FeedbackLaw learned = reach.saddle(player);
  if (opponent == "learned") return play(own, learned, starts);
  if (opponent == "adversarial") {
    return play(
        own,
        adversarial_opponent(evaluator.game, learned, evaluator.deployed().grid(), team(), bounds),
        starts);
  }
  if (opponent == "grid" && grid)
    return play(own, grid_opponent(info, reach.guard(player), *grid), starts);
  return play(
      own, random_opponent(info, bounds, RandomStream(Purpose::noise, evaluator.seed).fork(label)),
      starts);
}

Tensor Contest::least_gaps(const Trajectories& played) const {
  return emp::least_gaps(evaluator.game, played)
      .index_select(0, at::tensor(team()))
      .amin({0, 2})
      .nan_to_num(-INFINITY);
}

}  // namespace emp
