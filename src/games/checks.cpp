#include "games/checks.hpp"

#include <numbers>

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/where.h>
#include <fmt/format.h>

#include "emp/core/errors.hpp"
#include "emp/games/batched.hpp"

namespace emp {
namespace {

constexpr int64_t num_points = 256;
constexpr int64_t num_rivals = 48;
constexpr double tolerance = 1e-6;

/// Random points of the game, with controls and costates to go with them.
struct Probes {
  States at;
  Tensor controls;
  Tensor costates;
};

Probes draw_probes(const GameInfo& info) {
  const RandomStream random(Purpose::checks);
  const int64_t rows = info.players * num_points;
  // Costates from 0.01 to 1,000 put the optimum both inside the bounds and on them.
  const Tensor sizes =
      (sample_box(Box::cube(1, -2, 3), random.fork(0), rows) * std::numbers::ln10).exp();
  const Tensor costates =
      sizes * sample_box(Box::cube(info.num_states(), -1, 1), random.fork(1), rows);
  return {.at = {sample_box(Box::cube(1, 0, info.horizon), random.fork(2), num_points).flatten(),
                 sample_box(info.domain, random.fork(3), num_points)},
          .controls = sample_box(info.controls, random.fork(4), num_points),
          .costates = costates.view({info.players, num_points, -1})};
}

/// Each function of the game by name, with players first where it has them.
std::vector<std::pair<std::string, Tensor>> evaluate(const Game& game, const States& at,
                                                     const Tensor& controls) {
  const RateTensors values = rates(game, at, controls);
  return {{"dynamics", values.dynamics.t().slice(0, 0, game.info().num_moving_states())},
          {"running cost", values.running_costs},
          {"penalty", values.penalties},
          {"constraint", constraints(game, at)},
          {"terminal cost", terminal_costs(game, at.values).select(2, jet::value)}};
}

Finding check_finite(const Game& game, const Probes& probes) {
  for (const auto& [name, values] : evaluate(game, probes.at, probes.controls)) {
    if (values.isfinite().all().item<bool>()) continue;
    return {
        "Numbers", Finding::Level::fault,
        fmt::format(
            "its {} is not finite everywhere in game.domain and game.controls. Narrow those, or "
            "guard the division, root or logarithm",
            name)};
  }
  return {"Numbers", Finding::Level::fine, "are finite on the domain"};
}

Finding check_symmetry(const Game& game, const Probes& probes) {
  const auto rotate = [&](const Tensor& x, int64_t dim) {
    return x.roll(-x.size(dim) / game.info().players, dim);
  };
  const Tensor moved = probes.at.values.index_select(1, at::tensor(game.info().next_seat));
  const auto plain = evaluate(game, probes.at, probes.controls);
  const auto swapped = evaluate(game, {probes.at.times, moved}, rotate(probes.controls, 1));
  for (std::size_t i = 0; i < plain.size(); ++i) {
    if (!rotate(plain[i].second, 0).allclose(swapped[i].second, tolerance, tolerance)) {
      return {"Symmetry", Finding::Level::fault,
              fmt::format("it declares a symmetry, but its {} changes when the players are "
                          "swapped. Remove `symmetry`, and each player gets its own networks",
                          plain[i].first)};
    }
  }
  return {"Symmetry", Finding::Level::fine, "holds"};
}

Finding check_optimal_control(const Game& game, const Probes& probes) {
  const GameInfo& info = game.info();
  const Tensor derived = optimal_controls(game, probes.at, probes.costates);
  for (int player = 0; player < info.players; ++player) {
    // The others move at random, which exposes controls that multiply each other.
    const auto hamiltonian = [&](const Tensor& own) {
      const RateTensors values =
          rates(game, probes.at, at::where(owned_controls(info, player), own, probes.controls));
      return (values.dynamics * probes.costates[player]).sum(1) + values.running_costs[player];
    };
    const Tensor best = hamiltonian(derived);
    const Tensor threshold = best - tolerance * (1 + best.abs());
    for (int64_t rival = 0; rival < num_rivals; ++rival) {
      const Tensor anywhere =
          sample_box(info.controls, RandomStream(Purpose::checks, rival + 1), num_points);
      const Tensor candidate = rival % 2 == 0 ? anywhere : derived.lerp(anywhere, 0.02);
      if ((hamiltonian(candidate) < threshold).any().item<bool>()) {
        return {"Controls", Finding::Level::fault,
                fmt::format("a brute-force search beats the derived control of player {}. The "
                            "players' controls must not multiply each other in the dynamics "
                            "or costs, and each Hamiltonian needs one minimum within the bounds",
                            player + 1)};
      }
    }
  }
  return {"Controls", Finding::Level::fine, "beat a brute-force search"};
}

}  // namespace

bool has_its_symmetry(const Game& game) {
  return check_symmetry(game, draw_probes(game.info())).level == Finding::Level::fine;
}

std::vector<Finding> quick_checks(const Game& game) {
  const Probes probes = draw_probes(game.info());
  std::vector findings{check_finite(game, probes)};
  if (findings.front().level == Finding::Level::fault) return findings;
  if (game.info().is_symmetric) findings.push_back(check_symmetry(game, probes));
  findings.push_back(check_optimal_control(game, probes));
  return findings;
}

void check_game(const Game& game) {
  for (const Finding& finding : quick_checks(game)) {
    if (finding.level == Finding::Level::fault)
      throw InputError(fmt::format("game '{}': {}", game.info().name, finding.text));
  }
}

}  // namespace emp
