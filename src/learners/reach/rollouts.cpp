#include "learners/reach/rollouts.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>

#include "learners/reach/label_kernels.hpp"

namespace emp {
namespace {

/// On the CPU a thread plays this many from start to end.
constexpr int64_t plays_per_part = 128;
constexpr int64_t rows_per_play = 32;

}  // namespace

SaddleSampler::SaddleSampler(std::shared_ptr<const Game> game, const ReachSettings& settings,
                             const RandomStream& random, const ScheduleClock& clock)
    : game_(std::move(game)),
      grid_(TimeGrid::covering(game_->info().horizon, settings.period, settings.integration_step)),
      trajectories_(settings.trajectories),
      starts_(game_->info().starts, random.fork(0), clock.window().options()),
      domain_(game_->info().domain, random.fork(1), clock.window().options()),
      shares_(Box::cube(1 + rows_per_play, 0, 1), random.fork(2), clock.window().options()),
      step_(clock.step()),
      window_(clock.window()) {}

Tensor SaddleSampler::sample(const Guard& guard) const {
  const c10::NoGradGuard no_autograd;
  const int64_t half = trajectories_ / 2;
  const Tensor starts =
      at::cat({starts_.draw(half, step_), domain_.draw(trajectories_ - half, step_)});
  const Tensor shares = shares_.draw(trajectories_, step_);
  shares.select(1, 0).slice(0, 0, half).fill_(1);
  const Tensor lengths =
      (shares.select(1, 0) * window_ * grid_.periods).ceil().clamp_(1, grid_.periods);
  // Early nodes are spread as the starts are, so they count most.
  const Tensor places = (shares.slice(1, 1).square() * lengths.unsqueeze(1)).floor();
  const Guard frozen = guard.frozen();
  const int64_t size = step_.is_cpu() ? plays_per_part : trajectories_;
  std::vector<Tensor> parts((trajectories_ + size - 1) / size);
  for_each_part(step_, std::ssize(parts), [&](int64_t i) {
    const c10::NoGradGuard on_this_thread;
    const auto own = [&](const Tensor& all) { return all.slice(0, i * size, (i + 1) * size); };
    parts[i] = play(frozen, own(starts), own(lengths), own(places));
  });
  return at::cat(parts);
}

// All plays take as many steps. One that begins late runs on past the horizon, unlabelled.
Tensor SaddleSampler::play(const Guard& guard, const Tensor& starts, const Tensor& lengths,
                           const Tensor& places) const {
  const GameInfo& info = game_->info();
  const ControlPeriod& period = grid_.control_period;
  const int64_t count = starts.size(0);
  const Tensor nodes = at::arange(grid_.periods + 1, starts.options()).unsqueeze(1);
  const Trajectories played{
      .grid = grid_,
      .times = ((nodes - lengths) * period.duration + info.horizon).clamp_(0, info.horizon),
      .states = empty_as(starts, {grid_.periods + 1, count, info.num_states()})};
  const std::vector<Tensor> times = played.times.unbind();
  const std::vector<Tensor> states = played.states.unbind();
  states[0].copy_(starts);
  std::vector<Tensor> controls;
  for (int k = 0; k < grid_.periods; ++k) {
    const States now{times[k], states[k]};
    controls.push_back(guard.saddle(now, guard.jets(now)));
    advance(*game_, now, controls.back(), period, states[k + 1]);
  }
  const Tensor held = at::cat(controls);
  const States all = played.nodes();
  const States beginnings = played.nodes(0, grid_.periods);
  const Tensor gap_jets = guard.gap_jets(all)[0];
  const Tensor period_gaps = guard.least_gaps(beginnings, held, period);
  const Tensor jacobians =
      outcomes(*game_, beginnings, held, period, Derivatives::by_states).jacobians;
  const Tensor labels = empty_as(gap_jets, gap_jets.sizes());
  run(launch_on(starts, count),
      GapSweep{info.num_states(), count, static_cast<float>(period.duration),
               rows_of<const float>(lengths), rows_of<const float>(all.values),
               rows_of<const float>(gap_jets), rows_of<const float>(period_gaps),
               rows_of<const float>(jacobians), rows_of<float>(labels)});
  const Tensor rows = (places.to(at::kLong) * count +
                       at::arange(count, starts.options().dtype(at::kLong)).unsqueeze(1))
                          .flatten();
  // Unstable dynamics may overflow under an untrained network.
  return at::cat({all.times.unsqueeze(1), all.values, labels}, 1)
      .index_select(0, rows)
      .nan_to_num_(0, 0, 0)
      .clamp_(-1e12, 1e12);
}

}  // namespace emp
