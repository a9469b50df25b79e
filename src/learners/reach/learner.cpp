// The method `reach`: each team's worst-case safety value, from plays of its own saddle controls.

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/leaky_relu.h>
#include <fmt/format.h>

#include "learners/method.hpp"
#include "learners/reach/policy.hpp"
#include "learners/reach/rollouts.hpp"

namespace emp {
namespace {

class ReachLearner final : public Learner {
 public:
  ReachLearner(const Setup& setup, const ReachSettings& settings)
      : setup_(setup),
        info_(setup.game->info()),
        settings_(settings),
        trainer_(settings.common.loop, setup.floats(), settings.common.schedule.steps,
                 setup.checkpoint) {
    for (const int player : settings.players) {
      const std::vector<int> team = settings.team_of(player);
      if (guards_.contains(player)) continue;
      const bool is_mirrored = !trained_.empty() && are_players_alike();
      const ValueNetwork network =
          is_mirrored ? guards_.begin()->second.network().seen_by(player)
                      : ValueNetwork(setup.game, settings.common.shape, settings.common.backend,
                                     {0.6 * settings.gap_size, /*meets_terminal_cost=*/true},
                                     setup.random(Purpose::weights).fork(player), setup.floats(),
                                     {}, team.front());
      for (const int member : team)
        guards_.try_emplace(member, setup.game, settings, member, network);
      if (!is_mirrored) trained_.push_back(player);
    }
  }

  void train() override {
    const SaddleSampler sampler(setup_.game, settings_, setup_.random(Purpose::rollouts),
                                trainer_.clock());
    TrainingStage stage{.name = "reach",
                        .schedule = settings_.common.schedule,
                        .refresh_every = settings_.every,
                        .batch = [&](const Batch& plays) { return draw_batch(plays); }};
    stage.losses = losses();
    if (!setup_.is_continued)
      stage.schedule.window_steps = static_cast<int>(settings_.curriculum * stage.schedule.steps);
    for (const int player : trained_)
      stage.networks.push_back(guards_.at(player).network().networks().front());
    stage.refresh = [&] {
      Batch plays;
      for (const int player : trained_)
        plays.add(fmt::to_string(player), sampler.sample(guards_.at(player)));
      return plays;
    };
    trainer_.run(stage);
  }

  std::shared_ptr<const Policy> policy() const override {
    return std::make_shared<ReachPolicy>(setup_.game, guards_, settings_);
  }

  ModelTensors tensors() const override {
    ModelTensors model;
    for (const int player : trained_)
      model.weights.merge(
          guards_.at(player).network().weights(fmt::format("reach_{}", player + 1)));
    for (const auto& [player, guard] : guards_)
      model.weights[fmt::format("reach_{}.features", player + 1)] = guard.network().features();
    model.add_shape(settings_.common.shape);
    model.add_setting("reach.gap_size", settings_.gap_size);
    // A value holds only for the teams and the opponents that it was learned with.
    double allies = 0;
    for (const int ally : settings_.allies) allies += 1U << ally;
    model.add_setting("reach.allies", allies);
    model.settings["reach.authority or reach.bounds"] =
        stack_points({settings_.assumed.lower, settings_.assumed.upper}).to(at::kFloat);
    return model;
  }

 private:
  bool are_players_alike() const {
    const Tensor bounds = stack_points({settings_.assumed.lower, settings_.assumed.upper});
    return info_.is_symmetric && settings_.allies.empty() &&
           bounds.allclose(bounds.roll(info_.num_controls(0), 1));
  }

  /// The errors of the networks' jets, as `error`: [teams, rows, 2 + x].
  Batch draw_batch(const Batch& plays) const {
    std::vector<Tensor> errors;
    for (const int player : trained_) {
      const Tensor& all = plays[fmt::to_string(player)];
      const Tensor rows = all.index_select(
          0, draw_indices(settings_.states, all.size(0), setup_.random(Purpose::batches),
                          trainer_.clock().step()));
      errors.push_back(
          guards_.at(player).jets({rows.select(1, 0), rows.narrow(1, 1, info_.num_states())}) -
          rows.slice(1, 1 + info_.num_states()));
    }
    Batch batch;
    batch.add("error", errors.size() == 1 ? errors.front() : at::cat(errors));
    return batch;
  }

  std::vector<LossTerm> losses() const {
    std::vector<double> reaches{0, info_.horizon / 2};
    for (int i = 0; i < info_.num_states(); ++i) {
      // No label has the slope by a parameter.
      const double reach = info_.is_periodic[i] ? 1 : info_.domain.width(i) / 2;
      reaches.push_back(i < info_.num_moving_states() ? reach : 0);
    }
    return {{"value", 1 / settings_.gap_size,
             [slope = -settings_.over_prediction](const Batch& batch) {
               return at::leaky_relu(-batch["error"].select(2, jet::value), slope);
             }},
            {"gradient", settings_.gradient_weight / settings_.gap_size,
             [by_slot = to_tensor(reaches).to(setup_.floats())](const Batch& batch) {
               return (batch["error"] * by_slot).abs();
             }}};
  }

  Setup setup_;
  const GameInfo& info_;
  ReachSettings settings_;
  Trainer trainer_;
  std::map<int, Guard> guards_;
  std::vector<int> trained_;  ///< A player for each network. The rest are its allies or its like.
};

Method bind_reach(const Binder& config, const Game& game, bool /*is_paper*/) {
  const ReachSettings settings = ReachSettings::from(config, game);
  Method method{.make_learner =
                    [settings](const Setup& setup) {
                      return std::make_unique<ReachLearner>(setup, settings);
                    },
                .emp = EmpSettings::defaults(game.info(), false),
                .reach = settings};
  method.emp.network.shape = settings.common.shape;
  method.emp.network.backend = settings.common.backend;
  method.emp.training.loop = settings.common.loop;
  return method;
}

[[maybe_unused]] const bool has_reach =
    Methods::add("reach", {.bind = bind_reach, .needs_costs = false});

}  // namespace
}  // namespace emp
