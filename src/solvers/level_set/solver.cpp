

#include <ATen/TensorOperators.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/zeros.h>

#include "core/serial_torch.hpp"
#include "solvers/level_set/steering.hpp"
#include "solvers/level_set/transport.hpp"

namespace emp {
namespace level_set {
namespace {

using Equation = LevelSetSettings::Equation;

class Solver {
 public:
  Solver(const Game& game, const LevelSetSettings& settings)
      : game_(game),
        info_(game.info()),
        settings_(settings),
        grid_(info_, settings),
        is_penalised_(settings.equation == Equation::penalised),
        constraints_vary_(constraints_vary()),
        values_(zeros({info_.players, grid_.size()})),
        stages_(zeros({2, grid_.size()})),
        flow_{zeros({grid_.slices > 1 ? info_.players : 1, std::ssize(grid_.axes), grid_.size()}),
              is_penalised_ ? zeros({info_.players, grid_.size()}) : Tensor()},
        floors_(floors_at(info_.horizon)) {
    if (is_reach()) steer_as_teams();
    if (settings.equation == Equation::safety || is_reach()) {
      values_.copy_(floors_);
      return;
    }
    const Tensor costs = on_slice(info_.horizon, [&](const States& at) {
      return terminal_costs(game, at.values).select(2, jet::value);
    });
    if (is_penalised_) {
      values_.copy_(compressed(costs, knee_of(info_)));
      worst_ = floors_.amax(0);
      return;
    }
    const Tensor budgets = nodes(grid_.axes.back()).to(at::kFloat).unsqueeze(1);
    values_.copy_(floors_.unsqueeze(1).maximum(costs.unsqueeze(1) - budgets).flatten(1));
  }

  LevelSet solve() {
    const int periods = count_pieces(info_.horizon, settings_.period);
    const double period = info_.horizon / periods;
    Progress progress("level set", periods);
    const SerialTorch serial_torch;
    for (int k = periods - 1; k >= 0; --k) {
      if (is_reach()) prepare_reach(k + 1, periods);
      if (constraints_vary_) floors_ = floors_at(k * period);
      flow_.floors = rows_of<const float>(floors_);
      const double fastest = choose_controls(game_, grid_, values_, (k + 0.5) * period, flow_);
      if (!(period * fastest < 1e7))
        throw std::runtime_error("the dynamics are too fast for the grid, or not finite");
      const int steps = count_pieces(period * fastest, settings_.courant);
      advance_all(period, steps);
      progress.advance();
    }
    if (is_reach()) prepare_reach(0, periods);
    if (!values_.isfinite().all().item<bool>())
      throw std::runtime_error(
          "the level set is not finite. Lower levelset.courant, or look for a NaN in the game");
    return result();
  }

 private:
  static Tensor zeros(at::IntArrayRef sizes) { return at::zeros(sizes, at::kFloat); }
  static Tensor nodes(const Axis& axis) {
    return axis.lower + axis.spacing * at::arange(axis.points, at::kDouble);
  }

  bool is_reach() const { return settings_.equation == Equation::reach; }
  bool is_in_team(int player) const { return std::ranges::contains(settings_.team, player); }

  void steer_as_teams() {
    bounds_ = info_.controls;
    for (int j = 0; j < settings_.assumed.size(); ++j) {
      if (is_in_team(info_.control_owners[j])) continue;
      bounds_.lower[j] = settings_.assumed.lower[j];
      bounds_.upper[j] = settings_.assumed.upper[j];
    }
    flow_.bounds = &bounds_;
  }

  /// The team's first player carries -V. Every player minimises its own field, so the others get V.
  void prepare_reach(int node, int periods) {
    const Tensor own = values_[settings_.team.front()].clone();
    for (int player = 0; player < info_.players; ++player)
      values_[player].copy_(is_in_team(player) ? own : -own);
    if (node % count_pieces(periods, reach_snapshots) != 0 && node < periods) return;
    snapshots_.insert(snapshots_.begin(), -grid_.view(own)[0]);
    times_.insert(times_.begin(), info_.horizon * node / periods);
  }

  /// `function`, which gives [P, N], on one slice: [P, slice size].
  Tensor on_slice(double time, const std::function<Tensor(const States&)>& function) const {
    constexpr int64_t lines_per_part = 256;
    const Tensor field = zeros({info_.players, grid_.lines_per_slice, grid_.line_size});
    for (int64_t first = 0; first < grid_.lines_per_slice; first += lines_per_part) {
      const int64_t lines = std::min(lines_per_part, grid_.lines_per_slice - first);
      const Tensor states = zeros({lines * grid_.line_points(), grid_.states});
      for (int64_t i = 0; i < lines; ++i)
        grid_.write_states(first + i, rows_of<float>(states)[i * grid_.line_points()]);
      field.narrow(1, first, lines)
          .narrow(2, 0, grid_.line_points())
          .copy_(
              function({states.new_full(states.size(0), time), states}).unflatten(1, {lines, -1}));
    }
    return field.flatten(1);
  }

  Tensor constraint_values(const States& at) const {
    if (is_reach()) {
      const Tensor by_player = gap_jets(game_, at).select(2, jet::value);
      const Tensor team = at::tensor(settings_.team).to(at::kLong);
      return by_player.new_ones({info_.players, 1}).index_fill_(0, team, -1) *
             by_player.index_select(0, team).amin(0);
    }
    if (settings_.constraint == LevelSetSettings::Constraint::c || info_.num_constraints() == 0)
      return constraints(game_, at);
    return -gaps(game_, at).amin(1).expand({info_.players, -1});
  }

  Tensor floors_at(double time) const {
    return on_slice(time, [&](const States& at) { return constraint_values(at); });
  }

  bool constraints_vary() const {
    const RandomStream random(Purpose::checks);
    const Tensor states = sample_box(settings_.domain, random.fork(0), 1024);
    const Tensor times = sample_box({{0}, {info_.horizon}}, random.fork(1), 1024).flatten();
    return !constraint_values({times, states}).equal(constraint_values({times.flip(0), states}));
  }

  void advance_all(double period, int steps) const {
    for (int player = 0; player < info_.players; ++player) {
      if (is_reach() && player != settings_.team.front()) continue;
      advance(values_[player], grid_.slices > 1 ? player : 0,
              is_penalised_ ? flow_.cost_rates[player] : Tensor(),
              is_penalised_ ? Tensor() : floors_[player], period, steps);
    }
    if (is_penalised_) advance(worst_, 0, {}, floors_.amax(0), period, steps);
  }

  void advance(const Tensor& field, int owner, const Tensor& source, const Tensor& floor,
               double period, int steps) const {
    auto* now = field.data_ptr<float>();
    const Rows<float> spare = rows_of<float>(stages_);
    Transport stage{.grid = &grid_,
                    .scheme = settings_.scheme,
                    .velocities = flow_.velocities[owner].data_ptr<float>(),
                    .source = rows_of<float>(source).data,
                    .floor = rows_of<float>(floor).data,
                    .knee = static_cast<float>(knee_of(info_)),
                    .step = static_cast<float>(period / steps)};
    const auto run_stage = [&](const float* in, float* out, float keep) {
      stage.base = now;
      stage.in = in;
      stage.out = out;
      stage.keep = keep;
      run(stage);
    };
    float* other = spare[0];
    for (int step = 0; step < steps; ++step) {
      run_stage(now, other, 0);
      if (settings_.scheme == LevelSetSettings::Scheme::upwind) {
        std::swap(now, other);
      } else {
        run_stage(other, spare[1], 0.75F);
        run_stage(spare[1], now, 1.0F / 3);
      }
    }
    if (now == spare[0]) field.copy_(stages_[0]);
  }

  /// The least safe budget, by one Newton step with the slope -1 that V has where cost decides.
  Tensor least_budgets() const {
    Tensor budgets = zeros({info_.players, grid_.size()});
    for (int player = 0; player < info_.players; ++player) {
      const float* values = rows_of<const float>(values_)[player];
      for (int64_t node = 0; node < grid_.slice_size(); ++node) {
        const int slice = first_safe_slice(grid_, values + node);
        rows_of<float>(budgets)[player][node] =
            slice == grid_.slices ? INFINITY
                                  : static_cast<float>(grid_.axes.back().node(slice)) +
                                        values[slice * grid_.slice_size() + node];
      }
    }
    return budgets;
  }

  LevelSet result() const {
    const auto by_player = [&](const Tensor& fields) {
      std::vector<Tensor> views = fields.unbind();
      for (Tensor& field : views) field = grid_.view(field);
      return at::stack(views);
    };
    LevelSet solution;
    for (int i = 0; i < grid_.states; ++i) solution.axes.push_back(nodes(grid_.axes[i]));
    solution.worst_constraints =
        by_player(is_penalised_ ? worst_.expand({info_.players, -1}) : values_).select(1, -1);
    if (is_reach()) {
      solution.safety_values = at::stack(snapshots_);
      solution.times = times_;
      solution.worst_constraints.copy_(-snapshots_.front());
    }
    if (is_penalised_) solution.values = expanded(by_player(values_).select(1, 0), knee_of(info_));
    if (settings_.equation == Equation::epigraph) {
      solution.epigraph = by_player(values_);
      solution.values = by_player(least_budgets()).select(1, 0);
    }
    return solution;
  }

  const Game& game_;
  const GameInfo& info_;
  const LevelSetSettings& settings_;
  Grid grid_;
  bool is_penalised_;
  bool constraints_vary_;
  Tensor values_;
  Tensor stages_;
  Flow flow_;
  Tensor floors_;
  Tensor worst_;  ///< Carried along the penalised game's flow.
  Box bounds_;
  std::vector<Tensor> snapshots_;
  std::vector<double> times_;
};

}  // namespace
}  // namespace level_set

LevelSet solve_level_set(const Game& game, const LevelSetSettings& settings) {
  check_level_set(game.info(), settings);
  return level_set::Solver(game, settings).solve();
}

Tensor estimate_errors(const Game& game, const LevelSetSettings& settings, const LevelSet& fine,
                       const Tensor& states) {
  constexpr double coarsening = 2;  // A first-order error doubles, so the difference is the error.
  const auto thin = [](int& points) { points = 1 + count_pieces(points - 1, coarsening); };
  LevelSetSettings coarse = settings;
  std::ranges::for_each(coarse.points, thin);
  thin(coarse.budget_points);
  coarse.period *= coarsening;
  return (solve_level_set(game, coarse).values_at(game.info(), states) -
          fine.values_at(game.info(), states))
      .abs();
}

}  // namespace emp
