#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/where.h>
#include <fmt/format.h>

#include "emp/core/errors.hpp"
#include "emp/games/batched.hpp"
#include "games/zero_sum/batched.hpp"

namespace emp::zero_sum {

void check_game(const Game& game) {
  constexpr int64_t num_points = 256;
  constexpr int num_rivals = 32;
  const GameInfo& info = game.info();
  const RandomStream random(Purpose::checks);
  const auto refuse = [&](const std::string& why) {
    throw InputError(fmt::format("game '{}': {}", info.name, why));
  };
  const auto draw_controls = [&](int label) {
    return project(info, sample_box(info.controls, random.fork(2 + label), num_points));
  };

  const Tensor points =
      at::cat({embed(info, sample_box(info.domain, random.fork(0), num_points)),
               sample_box(Box::cube(info.size(), -3, 3), random.fork(1), num_points)},
              1);
  const Tensor jets = saddle_controls(game, points);
  if (!field(game, points, jets).isfinite().all().item<bool>())
    refuse("its dynamics or running cost are not finite everywhere in game.domain");
  if (!ends(game, points).isfinite().all().item<bool>())
    refuse("its `remaining` or payoff is not finite everywhere in game.domain");

  for (int player = 0; player < two_players; ++player) {
    // The other player moves at random, which exposes controls that multiply each other.
    const Tensor others = draw_controls(0);
    const auto loss = [&](const Tensor& own) {
      return (player == 0 ? 1 : -1) *
             control_slopes(game, points, at::where(owned_controls(info, player), own, others))
                 .select(1, 0);
    };
    const Tensor best = loss(values_of(jets));
    for (int rival = 1; rival <= num_rivals; ++rival) {
      const Tensor candidate =
          project(info, values_of(jets).lerp(draw_controls(rival), rival % 2 == 0 ? 1 : 0.02));
      if (!(loss(candidate) < best - 1e-6 * (1 + best.abs())).any().item<bool>()) continue;
      refuse(fmt::format(
          "a brute-force search beats the derived control of player {}. The players' controls must "
          "not multiply each other, and on a sphere or ball they must enter linearly or as |u|²",
          player + 1));
    }
  }
}

}  // namespace emp::zero_sum
