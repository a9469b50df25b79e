#include "games/receding.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/eye.h>
#include <ATen/ops/linalg_eigh.h>

#include "emp/games/batched.hpp"

namespace emp {
namespace {

bool depends_on_time(const Game& game, const States& at, const Tensor& controls) {
  const auto responses = [&](const Tensor& times) {
    const RateTensors now = rates(game, {times, at.values}, controls);
    return at::cat(
        {now.dynamics.t(), now.running_costs, now.penalties, gaps(game, {times, at.values}).t()});
  };
  return !responses(at.times).allclose(responses(at.times.flip(0)), 1e-9, 1e-12, true);
}

/// Rows [rows, x] to which every shift that leaves the game as it is must be orthogonal.
Tensor slopes_of_game(const Game& game, const States& at, const Tensor& controls) {
  const GameInfo& info = game.info();
  const int n = info.num_states();
  const OutcomeLayout layout = info.outcome_layout();
  const Tensor identity = at::eye(n, at::kDouble);
  const Tensor period = outcomes(game, at, controls, {info.horizon / 100}, Derivatives::by_states)
                            .jacobians.view({at.size(), -1, n});
  const Tensor costs =
      at::cat({period.narrow(1, layout.running_cost(0), info.players),
               terminal_costs(game, at.values).slice(2, jet::gradient).transpose(0, 1)},
              1);
  std::vector rows{(period.narrow(1, 0, n) - identity).flatten(0, 1),
                   (costs - costs[0]).flatten(0, 1),
                   period.narrow(1, layout.penalty(0), info.players).flatten(0, 1),
                   identity.slice(0, info.num_moving_states())};
  if (info.num_constraints() > 0)
    rows.push_back(gap_jets(game, at).slice(2, jet::gradient).flatten(0, 1));
  return at::cat(rows).nan_to_num(0, 0, 0);
}

}  // namespace

void bind_receding(const Binder& section, const Game& game, GameInfo& info) {
  bool is_receding = false;
  section("receding", is_receding,
          "Whether play goes on past the horizon, with a whole horizon always ahead.");
  if (!is_receding) return;
  constexpr int64_t probes = 512;
  const RandomStream random(Purpose::checks);
  const States at{sample_box({{0}, {info.horizon}}, random.fork(0), probes).flatten(),
                  at::cat({sample_box(info.starts, random.fork(1), probes / 2),
                           sample_box(info.domain, random.fork(2), probes / 2)})};
  const Tensor controls = sample_box(info.controls, random.fork(3), probes);
  if (depends_on_time(game, at, controls))
    section.refuse("receding", "needs a game that does not depend on t. Make the time a state");

  const Tensor widths = to_tensor(info.domain.upper) - to_tensor(info.domain.lower);
  const Tensor slopes = slopes_of_game(game, at, controls) * widths;
  const Tensor directions = slopes / (slopes.square().sum(1, true).sqrt() + 1e-9);
  const auto [sizes, axes] = at::linalg_eigh(directions.t().mm(directions));
  const Tensor shifts = axes * (sizes < 1e-8);
  const Tensor projection = shifts.mm(shifts.t());
  const Tensor in_states =
      (projection * (projection.abs() > 1e-9) * widths.unsqueeze(1) / widths).contiguous();
  info.recentring.assign(in_states.data_ptr<double>(),
                         in_states.data_ptr<double>() + in_states.numel());
}

}  // namespace emp
