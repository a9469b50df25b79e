// EPPO: PPO on V = max(Vʰ, Vˡ - z), where the budget z is drawn for each play and then spent.

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/full.h>
#include <ATen/ops/stack.h>

#include "learners/baselines/budgets.hpp"
#include "learners/baselines/eppo_networks.hpp"
#include "learners/baselines/returns_kernels.hpp"
#include "learners/emp/rollouts.hpp"
#include "learners/sampling.hpp"
#include "learners/validation.hpp"

namespace emp {
namespace {

/// c in units of its default bound, with a step at zero that a critic cannot miss.
Tensor reshape_constraint(const Tensor& c) { return (c / 50 + (c > 0) - 0.5).clamp_min(-1); }

/// Each player's, up to a constant: [P, N].
Tensor log_densities(const EppoNetworks& networks, const EppoNetworks::Gaussian& gaussian,
                     const Tensor& draws) {
  const Tensor standard = (draws - gaussian.means) * (-gaussian.log_deviations).exp();
  return -networks.by_player(gaussian.log_deviations.addcmul(standard, standard, 0.5));
}

class EppoLearner final : public Learner {
 public:
  EppoLearner(const Setup& setup, const EppoSettings& settings)
      : setup_(setup),
        settings_(settings),
        game_(*setup.game),
        grid_(settings.scales.grid(game_.info())),
        networks_(setup, settings),
        trainer_(settings.common.loop, setup.floats(), settings.common.schedule.steps,
                 setup.checkpoint),
        step_(trainer_.clock().step()),
        starts_(game_.info().starts, setup.random(Purpose::rollouts), setup.floats()),
        // Clamped to [0, 1], this is the lowest budget 30% of the time and the highest 20%.
        shares_({{-0.6}, {1.4}}, setup.random(Purpose::rollouts).fork(0), setup.floats()),
        noise_(game_.info().num_controls(), setup.random(Purpose::exploration), setup.floats()) {}

  void train() override {
    const auto named = [](const std::string& name, double weight) {
      return LossTerm{name, weight, [name](const Batch& batch) { return batch[name]; }};
    };
    TrainingStage stage{
        .name = "ppo",
        .schedule = settings_.common.schedule,
        .networks = join({networks_.actors(), networks_.critics()}),
        .refresh = [&] { return collect(); },
        .refresh_every = settings_.every,
        .batch = [&](const Batch& rows) { return draw_batch(rows); },
        .losses = {named("policy", 1), named("negative_entropy", settings_.entropy),
                   named("constraint_critic", 1), named("cost_critic", 1)},
        .validate = [&] { return validate(game_, *policy(), grid_, setup_.floats()); }};
    stage.rate_factors.resize(networks_.actors().size(),
                              at::full({}, settings_.actor_rate, setup_.floats()));
    stage.rate_factors.resize(stage.networks.size(), at::full({}, 1, setup_.floats()));
    trainer_.run(stage);
  }

  std::shared_ptr<const Policy> policy() const override {
    return std::make_shared<EppoPolicy>(networks_, settings_);
  }

  ModelTensors tensors() const override {
    ModelTensors model{.weights = layer_tensors("policy", networks_.actors())};
    model.weights.merge(layer_tensors("critics", networks_.critics()));
    model.weights["policy.features"] = networks_.encoder.features();
    model.add_shape(settings_.common.shape);
    model.settings["eppo.budgets"] = to_tensor(settings_.budgets);
    return model;
  }

 private:
  /// What the policy did at each period, with time as the slow index of the rows.
  struct PpoRollouts {
    Trajectories played;
    Tensor inputs;  ///< [P, rows, inputs]
    Tensor draws;   ///< [rows, u]
    Tensor log_densities;
    Tensor budgets;  ///< [rows]
  };

  PpoRollouts play(const EppoNetworks& networks) const {
    const auto [lowest, highest] = settings_.budgets;
    const int64_t count = settings_.trajectories;
    const std::vector<Tensor> noise = noise_.draw(count * grid_.periods, step_).split(count);
    std::vector<Tensor> budgets{lowest + (highest - lowest) *
                                             shares_.draw(count, step_).flatten().clamp(0, 1)};
    std::vector<Tensor> inputs;
    std::vector<Tensor> means;
    std::vector<Tensor> logs;
    std::vector<Tensor> draws;
    const FeedbackLaw law([&](const States& at) {
      inputs.push_back(
          networks.encoder(with_budgets(at, budgets.back().expand({two_players, -1}))));
      const EppoNetworks::Gaussian gaussian = networks.distribution(inputs.back());
      means.push_back(gaussian.means);
      logs.push_back(gaussian.log_deviations);
      draws.push_back(gaussian.means.addcmul(logs.back().exp(), noise[draws.size()]));
      Tensor controls = networks.controls(draws.back());
      const Tensor left = budgets.back().sub(rates(game_, at, controls).running_costs.sum(0),
                                             grid_.control_period.duration / settings_.scales.cost);
      budgets.push_back(
          (left / settings_.discount).clamp_(settings_.budgets[0], settings_.budgets[1]));
      return controls;
    });
    PpoRollouts plays{simulate(game_, self_play(law), starts_.draw(count, step_), grid_),
                      at::cat(inputs, 1), at::cat(draws)};
    plays.log_densities = log_densities(networks, {at::cat(means), at::cat(logs)}, plays.draws);
    budgets.pop_back();
    plays.budgets = at::cat(budgets);
    return plays;
  }

  Batch collect() const {
    const c10::NoGradGuard no_autograd;
    const EppoNetworks networks = networks_.frozen();
    const PpoRollouts plays = play(networks);
    const PeriodTerms terms = period_terms(
        game_.info(), period_outcomes(game_, plays.played, Derivatives::none), Multiplier::jump);
    const Tensor costs = terms.costs.sum(0) / settings_.scales.cost;
    const Tensor limits = reshape_constraint(terms.worst_constraints);

    const States end = plays.played.nodes(grid_.periods, grid_.periods + 1);
    const Tensor constraint_values = networks.constraint_values(plays.inputs);
    const Tensor cost_values = networks.cost_values(plays.inputs);
    const Tensor all_constraint_values =
        at::cat({constraint_values, reshape_constraint(constraints(game_, end))}, 1);
    const Tensor all_cost_values =
        at::cat({cost_values, terminal_costs(game_, end.values).select(2, jet::value).sum(0) /
                                  settings_.scales.cost});
    const Tensor targets = costs.new_zeros({two_players, costs.size(0), 3});
    run(launch_on(costs, two_players * end.size()),
        Returns{grid_.periods, end.size(), static_cast<float>(settings_.discount),
                static_cast<float>(settings_.trace_decay), player_rows_of<const float>(limits),
                rows_of<const float>(costs), rows_of<const float>(plays.budgets),
                player_rows_of<const float>(all_constraint_values),
                rows_of<const float>(all_cost_values), player_rows_of<float>(targets)});

    const Tensor advantages =
        (targets.select(2, 2) - constraint_values.maximum(cost_values - plays.budgets))
            .view({two_players, -1, settings_.standardises_each_play ? end.size() : 1});
    const Tensor centred = advantages - advantages.mean(1, true);
    Batch rows;
    rows.add("inputs", plays.inputs);
    rows.add("draws", plays.draws.unsqueeze(0));
    rows.add("log_densities", plays.log_densities);
    rows.add("targets", targets);
    rows.add("advantages", (centred / (centred.square().mean(1, true).sqrt() + 1e-6)).flatten(1));
    return rows;
  }

  Batch draw_batch(const Batch& all) const {
    const Tensor chosen = draw_indices(settings_.states, all["inputs"].size(1),
                                       setup_.random(Purpose::batches), step_);
    const auto rows = [&](std::string_view name) {
      return settings_.states == 0 ? all[name] : all[name].index_select(1, chosen);
    };
    const Tensor inputs = rows("inputs");
    const Tensor targets = rows("targets");
    const Tensor advantages = rows("advantages");
    const EppoNetworks::Gaussian gaussian = networks_.distribution(inputs);
    const Tensor ratios =
        (log_densities(networks_, gaussian, rows("draws")[0]) - rows("log_densities"))
            .clamp_max(10)
            .exp();
    Batch batch;
    batch.add("policy",
              (ratios * advantages)
                  .maximum(ratios.clamp(1 - settings_.clip, 1 + settings_.clip) * advantages));
    batch.add("negative_entropy", -networks_.by_player(gaussian.log_deviations));
    batch.add("constraint_critic",
              (networks_.constraint_values(inputs) - targets.select(2, 0)).square());
    batch.add("cost_critic",
              (networks_.cost_values(inputs) - targets.slice(0, 0, 1).select(2, 1)).square());
    return batch;
  }

  Setup setup_;
  EppoSettings settings_;
  const Game& game_;
  TimeGrid grid_;
  EppoNetworks networks_;
  Trainer trainer_;
  Tensor step_;
  BoxSampler starts_;
  BoxSampler shares_;
  NormalSampler noise_;
};

}  // namespace

std::unique_ptr<Learner> make_learner(const Setup& setup, const EppoSettings& settings) {
  return std::make_unique<EppoLearner>(setup, settings);
}

}  // namespace emp
