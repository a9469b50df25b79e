#include "solvers/free_time/path.hpp"

#include <array>

#include <ATen/TensorOperators.h>
#include <ATen/ops/linspace.h>
#include <fmt/format.h>

#include "core/progress.hpp"

namespace emp::zero_sum {
namespace {

constexpr std::array tensor_fields{std::pair{"points", &Path::points},
                                   std::pair{"controls", &Path::controls},
                                   std::pair{"parameters", &Path::parameters}};

/// The mean of even samples by Simpson's rule.
double simpson_mean(const Tensor& samples) {
  const Tensor sum =
      samples.slice(0, 0, -1, 2) + 4 * samples.slice(0, 1, {}, 2) + samples.slice(0, 2, {}, 2);
  return sum.mean().item<double>() / 6;
}

}  // namespace

ControlLaw exact_controls(const Game& game) {
  return [&game](const Tensor& points) { return saddle_controls(game, points); };
}

std::string_view name_of(PathStatus status) {
  constexpr std::array names{"infeasible", "diverged",     "timed_out",
                             "ends_early", "inadmissible", "converged"};
  return names.at(static_cast<std::size_t>(status));
}

NamedTensors to_tensors(const std::vector<Path>& paths) {
  NamedTensors tensors;
  std::vector<double> figures;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    const Path& path = paths[i];
    figures.insert(figures.end(),
                   {static_cast<double>(path.status), path.final_time, path.payoff, path.residual,
                    static_cast<double>(path.attempts), path.seconds});
    for (const auto& [name, field] : tensor_fields) {
      if ((path.*field).defined()) tensors[fmt::format("{}.{}", i, name)] = path.*field;
    }
  }
  tensors["figures"] = to_tensor(figures, {std::ssize(paths), -1});
  return tensors;
}

std::vector<Path> to_paths(const NamedTensors& tensors) {
  const Tensor& table = tensors.at("figures");
  std::vector<Path> paths;
  for (int64_t i = 0; i < table.size(0); ++i) {
    const double* figures = rows_of<const double>(table)[i];
    Path& path = paths.emplace_back(static_cast<PathStatus>(figures[0]), figures[1], figures[2],
                                    figures[3], static_cast<int>(figures[4]), figures[5]);
    for (const auto& [name, field] : tensor_fields) {
      if (const auto found = tensors.find(fmt::format("{}.{}", i, name)); found != tensors.end())
        path.*field = found->second;
    }
  }
  return paths;
}

Path examine(const Game& game, const ControlLaw& law, double final_time,
             const std::function<Tensor(const Tensor& shares)>& curve) {
  const int n = game.info().size();
  const Tensor shares = at::linspace(0, 1, path_samples, at::kDouble);
  const Tensor points = curve(shares).cpu();
  const Tensor control_jets = law(curve(shares.clamp_max(last_share))).cpu();
  const Tensor rates = values_of(field(game, points, control_jets));
  const Tensor at_ends = ends(game, points);
  Path path{
      .status = PathStatus::converged,
      .final_time = final_time,
      .payoff = at_ends[-1][-1][0].item<double>() + final_time * simpson_mean(rates.select(1, -1)),
      .points = points,
      .controls = values_of(control_jets).contiguous()};

  // The samples before the end may overshoot by as much as the end itself does.
  const Tensor remaining = values_of(at_ends).select(1, 0);
  const bool is_in_play =
      (remaining.slice(0, 0, -1) > 2 * remaining[-1].clamp_max(0)).all().item<bool>();
  const auto closing = at_ends[-1][0].narrow(0, 1, n).dot(rates[-1].narrow(0, 0, n)).item<double>();
  // The start itself may lie on the edge of what the game admits.
  const bool is_admitted =
      verdicts(game, points, path.controls).select(1, 0).slice(0, 1).all().item<bool>();
  if (!is_admitted) path.status = PathStatus::inadmissible;
  if (!is_in_play || !(closing < 0)) path.status = PathStatus::ends_early;
  return path;
}

Path first_to_converge(int max_attempts, const std::function<Path(int)>& attempt) {
  const Stopwatch stopwatch;
  Path best;
  int attempts = 0;
  while (attempts < max_attempts && !best.has_converged()) {
    Path path = attempt(attempts++);
    if (path.status > best.status || (path.status == best.status && path.residual < best.residual))
      best = std::move(path);
  }
  best.attempts = attempts;
  best.seconds = stopwatch.seconds();
  return best;
}

}  // namespace emp::zero_sum
