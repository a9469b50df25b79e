#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include "emp/core/errors.hpp"
#include "solvers/level_set/grid.hpp"

namespace emp {

void LevelSetSettings::parameters(const Binder& bind, const GameInfo& info) {
  const int states = info.num_states();
  if (states > max_level_set_states) return;
  bind("equation", equation, {"penalised", "epigraph", "safety", "reach"},
       "The equation that the grid solves. Under the method reach, that is the default.");
  bind("scheme", scheme, {"upwind", "weno"},
       "First-order upwinding with Euler steps, or fifth-order WENO with third-order Runge-Kutta "
       "steps.");
  bind("constraint", constraint, {"gap", "c"},
       "Whether the constraint value is minus the least gap, or the game's c.");
  period *= info.units.time;
  bind("period", period, {info.horizon / 1e6}, "The time for which the controls are held.");
  bind("courant", courant, {.lowest = 0, .highest = 1, .excludes_lowest = true},
       "The Courant number of the transport within a period.");
  budgets = {0, 300 * info.units.cost};
  bind("budgets", budgets, {}, "The range of the cost budget z, for the epigraph equation.");
  if (budgets[0] >= budgets[1])
    bind.refuse("budgets", "must be [lower, upper] with lower below upper");
  bind("budget_points", budget_points, {2, 1e6}, "The number of nodes along z.");

  constexpr std::array default_points{401, 201, 81, 31};
  points.assign(states, default_points.at(states - 1));
  for (int i = 0; i < states; ++i) {
    bind.section("points").alias(info.state_names[i], shared_name(info.state_names[i]));
    bind.section("points")(info.state_names[i], points[i], {2, 1e6});
  }
  domain = detail::bind_box(bind.section("domain"), info.state_names, info.domain);
}

void check_level_set(const GameInfo& info, const LevelSetSettings& settings) {
  const int states = info.num_states();
  if (settings.equation == LevelSetSettings::Equation::reach && info.num_constraints() == 0)
    throw InputError("the equation reach needs a game with `constraints` and `gaps`");
  if (states > max_level_set_states) {
    throw InputError(
        fmt::format("the level-set solver takes up to {} joint states, and '{}' has {}",
                    max_level_set_states, info.name, states));
  }
  std::vector<int> sizes = settings.points;
  const bool has_budgets = settings.equation == LevelSetSettings::Equation::epigraph;
  const double longest = std::ranges::max(sizes);
  if (has_budgets) sizes.push_back(settings.budget_points);
  double nodes = std::ceil(longest / level_set::max_lanes) * level_set::max_lanes / longest;
  for (const int size : sizes) nodes *= size;

  // The velocities, and the values with their stages, floors, cost rates and results.
  const int fields =
      (has_budgets ? info.players * (states + 1) : states) + 16 +
      (settings.equation == LevelSetSettings::Equation::reach ? 2 * reach_snapshots : 0);
  const double needed = nodes * fields * sizeof(float) / 0x1p30;
  const double memory =
      static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)) / 0x1p30;
  if (needed > 0.8 * memory) {
    throw InputError(fmt::format(
        "a grid of {} nodes needs {:.3g} GiB, and this machine has {:.3g}. Lower levelset.points",
        fmt::join(sizes, " x "), needed, memory));
  }
}

}  // namespace emp
