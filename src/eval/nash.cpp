#include "emp/eval/nash.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/eye.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/upsample_linear1d.h>
#include <ATen/ops/where.h>

#include "emp/core/progress.hpp"
#include "emp/sim/opponents.hpp"
#include "eval/statistics.hpp"

namespace emp {
namespace {

constexpr int iterations = 60;
constexpr int iterations_per_reaction_slope = 15;
constexpr int64_t starts_per_descent = 128;

/// One player's cost as a function of its controls, measured in shares of their ranges: [K, N, u].
class Objective {
 public:
  Objective(const Game& game, const Trajectories& played, int player, const Controller* reaction)
      : game_(game),
        played_(played),
        player_(player),
        reaction_(reaction),
        is_own_(owned_controls(game.info(), player)),
        lowest_(to_tensor(game.info().controls.lower)),
        widths_(to_tensor(game.info().controls.upper) - lowest_) {}

  /// Clamped, because a float on a bound can lie just outside it, where no step could match its
  /// cost.
  Tensor first_point() const { return ((played_.controls - lowest_) / widths_).clamp(0, 1); }

  struct Sample {
    Tensor costs;     ///< [N]
    Tensor gradient;  ///< Zero for the other player's controls.
  };

  Sample sample(const Tensor& point, bool renews_reaction) {
    const FeedbackLaw script = recorded_controls(lowest_ + point * widths_, played_.grid);
    const PlayerControllers seats =
        reaction_ != nullptr ? seat_among(script, player_, *reaction_) : self_play(script);
    const Trajectories play = simulate(game_, seats, played_.states[0], played_.grid);
    const OutcomeTensors periods =
        period_outcomes(game_, play, Derivatives::by_states_and_controls);
    if (reaction_ != nullptr && renews_reaction) differentiate_reaction(play);
    return {total_costs(game_, play, periods)[player_],
            control_gradient(play, periods) * widths_ * is_own_};
  }

 private:
  /// ∂u/∂x of the other player, by finite differences: [K, N, u, x]. A stale or rough slope can
  /// only slow the descent, because costs come from real plays.
  void differentiate_reaction(const Trajectories& play) {
    const States at = play.nodes(0, play.grid.periods);
    const Box& domain = game_.info().domain;
    const Tensor here = reaction_->controls(at);
    const Tensor directions = at::eye(domain.size(), at::kDouble);
    std::vector<Tensor> slopes;
    for (int i = 0; i < domain.size(); ++i) {
      const double step = 1e-4 * domain.width(i);
      slopes.push_back((reaction_->controls({at.times, at.values + step * directions[i]}) - here) *
                       ~is_own_ / step);
    }
    reaction_slopes_ = at::stack(slopes, 2).unflatten(0, {play.grid.periods, play.size()});
  }

  Tensor control_gradient(const Trajectories& play, const OutcomeTensors& periods) const {
    const OutcomeLayout layout = game_.info().outcome_layout();
    const Tensor jacobians =
        periods.jacobians.view({play.grid.periods, play.size(), layout.size(), -1});
    const Tensor by_period = jacobians.select(2, layout.running_cost(player_)) +
                             jacobians.select(2, layout.penalty(player_));
    const Tensor dynamics = jacobians.slice(2, 0, layout.states);
    Tensor costates = terminal_costs(game_, play.states[-1])[player_].slice(1, jet::gradient);
    for (int k = play.grid.periods - 1; k >= 0; --k) {
      const Tensor total = by_period[k].add_((costates.unsqueeze(2) * dynamics[k]).sum(1));
      costates = total.slice(1, 0, layout.states);
      if (reaction_ != nullptr)
        costates =
            costates + (total.slice(1, layout.states).unsqueeze(2) * reaction_slopes_[k]).sum(1);
    }
    return by_period.slice(2, layout.states);
  }

  const Game& game_;
  const Trajectories& played_;
  int player_;
  const Controller* reaction_;
  Tensor is_own_;
  Tensor lowest_;
  Tensor widths_;
  Tensor reaction_slopes_;
};

/// For each start: [N, 1].
Tensor inner_product(const Tensor& a, const Tensor& b) {
  return (a * b).sum(2).sum(0).unsqueeze(1);
}

/// What each player's best response saves of `costs`: [P, N].
Tensor savings(const Game& game, const Trajectories& played, const Tensor& costs,
               const Controller* reaction) {
  const Tensor best = costs.clone();
  for (const Tensor& rows : at::arange(played.size()).split(starts_per_descent)) {
    for_each_part(best, game.info().players, [&](int64_t player) {
      best[player].index_copy_(
          0, rows,
          best_response_costs(game, played.select(rows), static_cast<int>(player), reaction));
    });
  }
  return (costs - best).clamp_min(0);
}

Json summarise(const Tensor& gains) {
  return {{"median", gains.quantile(0.5).item<double>()},
          {"p95", gains.quantile(0.95).item<double>()},
          {"max", gains.max().item<double>()}};
}

/// Sampled controls [N, S, u], interpolated to the middle of each control period and played.
Trajectories play_samples(const Game& game, const TimeGrid& grid, const Tensor& starts,
                          const Tensor& samples) {
  const Tensor halves = at::upsample_linear1d(samples.transpose(1, 2), {2 * grid.periods + 1},
                                              /*align_corners=*/true);
  return simulate(game,
                  self_play(recorded_controls(
                      halves.slice(2, 1, std::nullopt, 2).permute({2, 0, 1}).contiguous(), grid)),
                  starts, grid);
}

}  // namespace

// Projected gradients with a Barzilai-Borwein step for each start. A step may climb, but not above
// the cost of ten steps before.
Tensor best_response_costs(const Game& game, const Trajectories& played, int player,
                           const Controller* reaction) {
  constexpr std::size_t memory = 10;
  Objective objective(game, played, player, reaction);
  Tensor point = objective.first_point();
  auto [costs, gradient] = objective.sample(point, true);
  std::vector<Tensor> history{costs};
  Tensor lengths = 1e-3 / gradient.abs().amax({0, 2}).clamp_min(1e-12).unsqueeze(1);
  for (int iteration = 1; iteration <= iterations; ++iteration) {
    const Tensor step = (point - lengths * gradient).clamp(0, 1) - point;
    const Objective::Sample next =
        objective.sample(point + step, iteration % iterations_per_reaction_slope == 0);
    const Tensor ceiling =
        at::stack(at::TensorList(history).slice(history.size() - std::min(history.size(), memory)))
            .amax(0);
    const Tensor is_taken = (next.costs <= ceiling).unsqueeze(1);
    const Tensor curvature = inner_product(step, next.gradient - gradient);
    lengths = at::where(
        is_taken,
        at::where(curvature > 0, (inner_product(step, step) / curvature).minimum(100 * lengths),
                  2 * lengths),
        lengths / 4);
    point = point + is_taken * step;
    gradient = at::where(is_taken, next.gradient, gradient);
    history.push_back(at::where(is_taken.flatten(), next.costs, history.back()));
  }
  return at::stack(history).amin(0);
}

Tensor best_response_gains(const Game& game, const Trajectories& played,
                           const Controller* reaction) {
  const Tensor costs = totals(game, played).costs;
  return (savings(game, played, costs, reaction) / costs.abs().clamp_min(1e-12));
}

Json brief_nash_check(const Evaluator& evaluator, const Tensor& starts) {
  constexpr int64_t max_starts = 24;
  const GameInfo& info = evaluator.game.info();
  const TimeGrid grid = TimeGrid::covering(info.horizon, evaluator.settings.control_period,
                                           4 * evaluator.settings.integration_step);
  const Trajectories played = simulate(evaluator.game, self_play(*evaluator.policy.start_plays()),
                                       starts.slice(0, 0, max_starts), grid);
  const Tensor costs = totals(evaluator.game, played).costs;
  // A constant in the costs must not hide a gain, and costs that cancel must not inflate one.
  const double size = std::clamp(average(costs.abs()), info.units.cost / 10, 100 * info.units.cost);
  return {{"starts", played.size()},
          {"gain", average(savings(evaluator.game, played, costs, nullptr)) / size}};
}

Json nash_check(const Evaluator& evaluator, const Tensor& starts, const Tensor& true_controls) {
  Progress progress("Nash check", true_controls.defined() ? 4 : 3);
  const auto gains = [&](const Trajectories& played, const Controller* reaction) {
    Json summary = summarise(best_response_gains(evaluator.game, played, reaction));
    progress.advance();
    return summary;
  };
  Json result{{"starts", starts.size(0)}};
  for (const ControllerKind kind : controller_kinds) {
    const Trajectories played = evaluator.play(kind, starts, {}, true).played;
    result["against_recorded_controls"][name_of(kind)] = gains(played, nullptr);
    // The look-ahead's search has no slope to descend on, so the law that reacts is the network's.
    if (kind == ControllerKind::network)
      result["against_feedback"][name_of(kind)] = gains(played, &evaluator.policy);
  }
  if (true_controls.defined()) {
    result["against_recorded_controls"]["ground_truth"] =
        gains(play_samples(evaluator.game, evaluator.settings.grid(evaluator.game.info()), starts,
                           true_controls),
              nullptr);
  }
  return result;
}

}  // namespace emp
