#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <fmt/format.h>

#include "emp/games/batched.hpp"
#include "games/checks.hpp"

namespace emp {

Finding check_derivatives(const Game& game) {
  constexpr int64_t count = 512;
  // A kink spoils the few differences that straddle it.
  constexpr double tolerated_share = 0.02;
  const GameInfo& info = game.info();
  const int n = info.num_states();
  const RandomStream random(Purpose::checks);
  const Tensor times = sample_box({{0}, {info.horizon}}, random.fork(0), count).flatten();
  const Tensor points = at::cat({sample_box(info.domain, random.fork(1), count),
                                 sample_box(info.controls, random.fork(2), count)},
                                1);

  // What a short period gives, and then the terminal costs: values [N, results] and slopes by z.
  const ControlPeriod control_period{info.horizon / 100};

  const auto evaluate = [&](const Tensor& z) {
    const OutcomeTensors period = outcomes(game, {times, z.narrow(1, 0, n)}, z.slice(1, n),
                                           control_period, Derivatives::by_states_and_controls);
    const Tensor ends = terminal_costs(game, z.narrow(1, 0, n)).transpose(0, 1);
    const Tensor end_slopes = at::cat(
        {ends.slice(2, jet::gradient), ends.new_zeros({count, info.players, info.num_controls()})},
        2);
    return std::pair{at::cat({period.values, ends.select(2, jet::value)}, 1),
                     at::cat({period.jacobians.view({count, -1, z.size(1)}), end_slopes}, 1)};
  };
  std::vector<std::string> results;
  results.reserve(n + 4 * info.players);
  for (const std::string& name : info.state_names) results.push_back("the rate of " + name);
  for (const auto& [name, each] : {std::pair{"running cost", 1},
                                   {"penalty", 1},
                                   {"constraint", 1},
                                   {"penalty", info.penalty_terms},
                                   {"terminal cost", 1}}) {
    for (int player = 1; player <= info.players; ++player)
      results.insert(results.end(), each, fmt::format("player {}'s {}", player, name));
  }

  const auto [values, slopes] = evaluate(points);
  for (int i = 0; i < points.size(1); ++i) {
    if (i >= info.num_moving_states() && i < n) continue;
    const double width = i < n ? info.domain.width(i) : info.controls.width(i - n);
    const Tensor shift = points.new_zeros(points.size(1));
    shift[i] = 1e-6 * width;
    const Tensor differences =
        (evaluate(points + shift).first - evaluate(points - shift).first) / 2e-6;
    const Tensor derived = slopes.select(2, i) * width;
    const Tensor agrees =
        (derived - differences).abs() <= 1e-3 * differences.abs() + 1e-8 * values.abs().amax(0);
    const auto [share, result] = (1 - agrees.to(at::kDouble).mean(0)).max(0);
    if (share.item<double>() <= tolerated_share && derived.isfinite().all().item<bool>()) continue;
    return {
        "Derivatives", Finding::Level::fault,
        fmt::format("that of {} by {} is not finite, or differs from finite differences, at "
                    "{:.0f}% of the points. "
                    "Keep every number that depends on x or u in T, and use norm() for a length",
                    results[result.item<int64_t>()],
                    i < n ? info.state_names[i] : info.control_names[i - n],
                    100 * share.item<double>())};
  }
  return {"Derivatives", Finding::Level::fine, "agree with finite differences"};
}

}  // namespace emp
