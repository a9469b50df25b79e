// DDPG and TD3 on a zero-sum game: the game as an Environment, and the actors' play as paths.

#include <ATen/TensorOperators.h>
#include <ATen/ops/linspace.h>

#include "emp/games/batched.hpp"
#include "learners/model_tensors.hpp"
#include "learners/saldg/learner.hpp"
#include "learners/sampling.hpp"

namespace emp::zero_sum {
namespace {

class GameEnvironment final : public Environment {
 public:
  GameEnvironment(const Task& task, const ReinforcementSettings& settings)
      : task_(task),
        settings_(settings),
        n_(task.game.info().size()),
        starts_(as_positions(task.starts).to(task.device)),
        states_(embedded_domain(task.game.info()), starts_.options()),
        controls_(task.game.info().controls, starts_.options()) {}

  ActionSets action_sets() const override { return task_.action_sets(); }
  int64_t observation_size() const override { return n_; }

  Tensor starts(int64_t count, const Tensor& step) const override {
    return starts_.index_select(
        0, draw_indices(count, starts_.size(0), RandomStream(Purpose::rollouts, task_.seed), step));
  }

  Tensor observe(const Tensor& positions) const override {
    return states_.to_unit(positions.narrow(1, 0, n_)).to(at::kFloat);
  }

  Move move(const Tensor& positions, const Tensor& actions) const override {
    const Timing& timing = settings_.timing;
    const double time_limit = timing.time_limit - timing.period / 2;
    const Tensor controls = controls_.from_unit(actions);
    const Tensor next = moves(task_.game, positions, controls, timing.period);
    const Tensor rewards = empty_as(next, {next.size(0), two_players});
    task_.game.run(
        launch_on(next, next.size(0)),
        Rewards{rows_of<const double>(positions), rows_of<const double>(controls),
                rows_of<const double>(next), time_limit, settings_.reward == Reward::heuristic,
                settings_.shaping_share, rows_of<double>(rewards)});
    return {next, rewards.to(at::kFloat),
            (next.select(1, n_ + position::has_ended) != 0) |
                (next.select(1, n_ + position::time) >= time_limit)};
  }

  Strategy strategy(const Actors& actors) const {
    return [actors = actors.frozen(), states = states_, controls = controls_,
            device = task_.device](const Tensor& at) {
      return controls.from_unit(actors(states.to_unit(at.to(device)).to(at::kFloat))).cpu();
    };
  }

 private:
  const Task& task_;
  const ReinforcementSettings& settings_;
  int n_;
  Tensor starts_;
  UnitScale states_;
  UnitScale controls_;
};

/// One of the plays, at even samples.
Path to_path(const Game& game, const Plays& plays, int64_t index, double period) {
  const int n = game.info().size();
  const Tensor positions = plays.positions.select(1, index);
  const Tensor times = positions.select(1, n + position::time);
  const auto final_time = times[-1].item<double>();
  const Tensor samples = at::linspace(0, final_time, path_samples, at::kDouble);
  const Tensor periods =
      (samples / period).to(at::kLong).clamp_max(count_pieces(final_time, period) - 1);
  const Tensor begins = times.index_select(0, periods);
  const Tensor shares = (samples - begins) / (times.index_select(0, periods + 1) - begins);
  const Tensor states = positions.narrow(1, 0, n);
  return {
      .status = plays.has_ended[index].item<bool>() ? PathStatus::converged : PathStatus::timed_out,
      .final_time = final_time,
      .payoff = plays.payoffs[index].item<double>(),
      .attempts = 1,
      .points = as_points(states.index_select(0, periods)
                              .lerp(states.index_select(0, periods + 1), shares.unsqueeze(1))),
      .controls = plays.controls.select(1, index).index_select(0, periods)};
}

}  // namespace

Learned learn(const Task& task, const ReinforcementSettings& settings, Checkpoint& checkpoint) {
  const CommonSettings& common = settings.learner.common;
  const GameEnvironment environment(task, settings);
  const ActorCritic learner(environment, settings.learner,
                            RandomStream(Purpose::weights, task.seed), task.floats());
  Trainer trainer(common.loop, task.floats(), common.schedule.steps, checkpoint);
  learner.train(environment, task.seed, trainer);

  const Strategy strategy = environment.strategy(learner.actors());
  const Box domain = embedded_domain(task.game.info());
  Learned learned{.feedback = task.wants_feedback ? strategy : Strategy(),
                  .weights = layer_tensors("actors", learner.actors().networks())};
  learned.weights["actors.inputs"] = stack_points({domain.lower, domain.upper});
  const Plays plays = play(task.game, {strategy, strategy}, task.starts, settings.timing);
  for (int64_t i = 0; i < task.starts.size(0); ++i)
    learned.paths.push_back(to_path(task.game, plays, i, settings.timing.period));
  return learned;
}

Strategy feedback_of(const Task& task, const ReinforcementSettings& settings,
                     const NamedTensors& weights) {
  if (!task.wants_feedback) return {};
  const GameEnvironment environment(task, settings);
  const ActorCritic learner(environment, settings.learner, RandomStream(Purpose::weights),
                            task.floats());
  fill_from(weights, layer_tensors("actors", learner.actors().networks()));
  return environment.strategy(learner.actors());
}

}  // namespace emp::zero_sum
