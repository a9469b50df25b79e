#include "emp/games/units.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/eye.h>
#include <ATen/ops/stack.h>
#include <fmt/format.h>

#include "core/text.hpp"
#include "emp/games/batched.hpp"

namespace emp {
namespace {

constexpr int64_t num_starts = 12;
constexpr int phases = 4;
constexpr int substeps = 12;

/// The nearest of `leads` times a power of ten. A size that is zero or not finite says nothing.
double round_to(double size, std::initializer_list<int> leads) {
  if (std::isnan(size) || size <= 1e-12 || size >= 1e12) return 1;
  const auto exponent = static_cast<int>(std::floor(std::log10(size)));
  const int lead = std::ranges::min(
      leads, {}, [&](int candidate) { return std::abs(std::log10(size / candidate) - exponent); });
  return parse_number(fmt::format("{}e{}", lead, exponent)).value_or(1);
}

/// Of plays whose controls are constant in each phase. Costs are summed over the players.
struct PhasedPlays {
  Tensor running_costs;  ///< [N]
  Tensor costs;
  Tensor least_gaps;  ///< [N, constraints]

  /// `controls` is [N, phases, u].
  PhasedPlays(const Game& game, Tensor states, const Tensor& controls) {
    const OutcomeLayout layout = game.info().outcome_layout();
    const ControlPeriod control_period{game.info().horizon / phases, substeps};
    std::vector<Tensor> results;
    std::vector<Tensor> phase_gaps;
    for (int phase = 0; phase < phases; ++phase) {
      const States at{states.new_full(states.size(0), phase * control_period.duration), states};
      results.push_back(
          outcomes(game, at, controls.select(1, phase), control_period, Derivatives::none).values);
      phase_gaps.push_back(emp::least_gaps(game, at, controls.select(1, phase), control_period));
      states = results.back().narrow(1, 0, layout.states);
    }
    const Tensor all = at::stack(results);
    running_costs = all.narrow(2, layout.running_cost(0), game.info().players).sum(2).sum(0);
    costs = running_costs + terminal_costs(game, states).select(2, jet::value).sum(0);
    least_gaps = at::cat(phase_gaps).amin(0);
  }
};

/// Cheap, safe controls [N, phases, u], by the cross-entropy method. It only ranks plays, by their
/// violations and then by their costs, so it needs no sizes itself.
Tensor search(const Game& game, const Tensor& starts, Tensor means) {
  constexpr int64_t samples = 32;
  constexpr int64_t elites = 8;
  constexpr int64_t iterations = 30;
  const Box& bounds = game.info().controls;
  const Tensor lower = to_tensor(bounds.lower);
  const Tensor upper = to_tensor(bounds.upper);
  const Tensor noise = sample_box(Box::cube(phases * bounds.size(), -1.7, 1.7),
                                  RandomStream(Purpose::checks).fork(0), iterations * samples / 2)
                           .view({iterations, -1, 1, phases, bounds.size()});
  Tensor spreads = (upper - lower) / 6;
  for (const Tensor& draws : noise.unbind()) {
    const Tensor controls = (means + spreads * at::cat({draws, -draws})).clamp(lower, upper);
    const PhasedPlays plays(game, starts.repeat({samples, 1}), controls.flatten(0, 1));
    const Tensor by_cost = plays.costs.view({samples, -1}).argsort(int64_t{0});
    const Tensor violations =
        (-plays.least_gaps).relu().sum(1).view({samples, -1}).gather(0, by_cost);
    const Tensor best =
        by_cost.gather(0, violations.argsort(/*stable=*/true, 0, false)).slice(0, 0, elites);
    const Tensor chosen = controls.take_along_dim(best.view({elites, -1, 1, 1}), 0);
    spreads = spreads.lerp((chosen - means).square().mean(0).sqrt(), 0.7);
    means = chosen.mean(0);
  }
  return means;
}

/// The pace at states of the box.
double pace_in(const Game& game, const Box& box) {
  constexpr int64_t points = 128;
  const GameInfo& info = game.info();
  const Tensor states = sample_box(box, RandomStream(Purpose::checks), points);
  const States at{
      sample_box({{0}, {info.horizon}}, RandomStream(Purpose::checks, 1), points).flatten(),
      states};
  const Tensor idle = idle_controls(game, at);
  const ControlPeriod instant{1e-6 * info.horizon};
  const OutcomeTensors next = outcomes(game, at, idle, instant, Derivatives::by_states);
  const int size = info.num_states();

  // ‖Aⁿ‖^(1/n) tends to the fastest mode's rate, and a chain of integrators has none.
  Tensor power =
      (next.jacobians.view({points, -1, size}).narrow(1, 0, size) - at::eye(size, at::kDouble)) /
      1e-6;
  for (int squaring = 0; squaring < 4; ++squaring) power = power.bmm(power);
  const Tensor modes = power.abs().amax({1, 2}).pow(1.0 / 16) / info.horizon;

  const States later{at.times + instant.duration, next.values.narrow(1, 0, size)};
  const Tensor closing = (gaps(game, later) - gaps(game, at)).abs().mean(0) / instant.duration /
                         to_tensor(info.units.gaps);
  const Tensor rates = at::cat({closing, modes.mean(0, true)}).nan_to_num(0, 0);
  return 1 / rates.max().item<double>();
}

/// `leads` are the digits that the unit of cost may begin with.
Units units_of(const Game& game, const Tensor& starts, const Tensor& running_costs,
               const Tensor& costs, const Tensor& least_gaps, std::initializer_list<int> leads) {
  const GameInfo& info = game.info();
  // A terminal cost may hold any constant, so only its spread counts.
  const Tensor size = running_costs.abs().mean().maximum(costs.std()) / info.players;
  Units units{.time = round_to(info.horizon / 3, {1, 2, 5, 10}),
              .cost = round_to(size.item<double>() / 10, leads)};
  const Tensor drop = terminal_costs(game, starts).select(2, jet::value).sum(0) - costs;
  units.is_terminal_cost_stiff = (drop.abs().mean() / info.players > 5 * size).item<bool>();
  const Tensor first_gaps = gaps(game, {starts.new_zeros(starts.size(0)), starts});
  for (const Tensor& range : first_gaps.abs().maximum(first_gaps - least_gaps).mean(0).unbind())
    units.gaps.push_back(round_to(range.item<double>() / 30, {1, 2, 5, 10}));
  return units;
}

}  // namespace

Units measure_units(const Game& game) {
  const Tensor starts = sample_box(game.info().starts, RandomStream(Purpose::checks), num_starts);
  const Tensor idle = idle_controls(game, {starts.new_zeros(num_starts), starts})
                          .unsqueeze(1)
                          .repeat({1, phases, 1});
  const PhasedPlays good(game, starts, search(game, starts, idle));
  return units_of(game, starts, good.running_costs, good.costs, good.least_gaps, {1, 10});
}

Units measure_units(const Game& game, const std::vector<PlaySizes>& equilibria) {
  const int n = game.info().num_states();
  std::vector<std::vector<double>> rows;
  for (const PlaySizes& play : equilibria) {
    std::vector<double>& row = rows.emplace_back(play.start);
    row.insert(row.end(), {play.running_cost, play.cost, play.effort});
  }
  const Tensor table = stack_points(rows);
  Units units = units_of(game, table.slice(1, 0, n), table.select(1, n), table.select(1, n + 1),
                         table.new_zeros(1), {1, 2, 5, 10});
  // Costs far above any effort are mostly those that no player can change.
  if (const double effort = table.select(1, n + 2).mean().item<double>() / game.info().players;
      effort > 1e-6 * units.cost)
    units.cost = std::min(units.cost, round_to(2 * effort, {1, 2, 5, 10}));
  return units;
}

double measure_pace(const Game& game) {
  const GameInfo& info = game.info();
  // A domain holds far wilder states than plays reach, so it alone never asks for many steps.
  const double pace = std::min(pace_in(game, info.starts),
                               std::max(pace_in(game, info.domain), info.horizon / 100));
  return std::clamp(pace, info.horizon / 2500, info.horizon / 25);
}

}  // namespace emp
