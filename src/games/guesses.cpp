#include "emp/games/guesses.hpp"

#include <bit>

#include <ATen/TensorOperators.h>

#include "emp/games/batched.hpp"

namespace emp {

std::vector<std::vector<double>> default_guesses(const Game& game) {
  constexpr double affordable = 50;  // In the game's unit of cost.
  const GameInfo& info = game.info();
  // Walsh's patterns, each with its opposite. The first row stands for no effort.
  std::vector<std::vector<double>> patterns{info.controls.lower};
  for (unsigned row = 0; row < 2 * std::bit_ceil<unsigned>(info.num_controls()); ++row) {
    std::vector<double>& corner = patterns.emplace_back(info.controls.lower);
    for (unsigned k = 0; k < corner.size(); ++k) {
      if (std::popcount(row & (2 * k + 1)) % 2 == 1) corner[k] = info.controls.upper[k];
    }
  }
  const Tensor corners = stack_points(patterns);
  const int64_t count = corners.size(0);
  const States at{corners.new_zeros(count),
                  to_tensor(info.starts.centre_and_corners().front()).repeat({count, 1})};
  const Tensor idle = idle_controls(game, at);
  const Tensor extra =
      (rates(game, at, corners).running_costs - rates(game, at, idle).running_costs).sum(0);
  const Tensor efforts =
      (affordable * info.units.cost / (info.horizon * extra.abs())).sqrt().clamp_max(1);
  efforts[0].zero_();
  const Tensor controls = idle.lerp(corners, efforts.unsqueeze(1));

  std::vector<std::vector<double>> guesses;
  guesses.reserve(count);
  for (int64_t i = 0; i < count; ++i) {
    const double* row = rows_of<const double>(controls)[i];
    guesses.emplace_back(row, row + info.num_controls());
  }
  return guesses;
}

}  // namespace emp
