#include "solvers/waves.hpp"

#include <numbers>

namespace emp {

Waves::Waves(const Game& game, const double* state, const double* controls)
    : horizon_(game.info().horizon), curvatures_(game.info().num_controls()) {
  const GameInfo& info = game.info();
  const int n = info.num_states();
  for (int j = 0; j < info.num_controls(); ++j) {
    const double time = 0;
    const std::array<double, hessian_entry::size> entry{1.0 * info.control_owners[j], 1.0 * n + j,
                                                        1.0 * n + j};
    game.run(
        {}, Curvatures<double>{{{&time}, {state}}, {controls}, entry.data(), 1, {&curvatures_[j]}});
    // A control that is free of charge would get a wave far beyond its bounds.
    curvatures_[j] = std::max(curvatures_[j],
                              100 * info.units.cost / (horizon_ * square(info.controls.width(j))));
  }
}

double Waves::effort_of(const RowMatrix& change) const {
  return (change.cwiseAbs2() * curvatures_).mean() * horizon_ / 2;
}

RowMatrix Waves::draw(const RandomStream& random, int periods, double effort,
                      double most_turns) const {
  const Eigen::ArrayXd angles =
      Eigen::ArrayXd::LinSpaced(periods, 0, std::numbers::pi * random.uniform(1, 1, most_turns));
  RowMatrix waves(periods, curvatures_.size());
  for (int j = 0; j < waves.cols(); ++j)
    waves.col(j) = random.uniform(2 + 2 * j, -1, 1) / std::sqrt(curvatures_[j]) *
                   (angles + random.uniform(3 + 2 * j, -1, 1)).cos();
  return waves * std::sqrt(effort / effort_of(waves));
}

}  // namespace emp
