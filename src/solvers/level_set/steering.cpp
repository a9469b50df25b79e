#include "solvers/level_set/steering.hpp"

#include <mutex>

#include "solvers/level_set/transport.hpp"

namespace emp::level_set {
namespace {

/// The weight of the running cost where V does not depend on it. The control is then bang-bang.
constexpr float least_cost_weight = 1e-6F;
/// Backward and forward differences.
constexpr int sides = 2;

/// The work on one line of a slice. It holds buffers, so each thread has its own.
class LineSteerer {
 public:
  LineSteerer(const Game& game, const Grid& grid, const Tensor& values, double time,
              const Flow& flow)
      : game_(game),
        grid_(grid),
        values_(rows_of<const float>(values)),
        flow_(flow),
        time_(static_cast<float>(time)),
        n_(grid.states),
        m_(game.info().num_controls()),
        players_(game.info().players),
        points_(grid.line_points()),
        has_budgets_(grid.slices > 1),
        is_penalised_(flow.cost_rates.defined()),
        states_(points_ * n_),
        costates_(sides * players_ * points_ * n_),
        candidates_(sides * points_ * m_),
        chosen_(points_, n_, m_, players_),
        rival_(points_, n_, m_, players_) {}

  void choose_controls(int64_t line) {
    index_ = grid_.index_of(line);
    first_ = line * grid_.line_size;
    grid_.write_states(line, states_.data());

    read_costates([&](int player, int point) {
      if (!has_budgets_) return 0;
      // Just below the least safe budget, where V still slopes. Above it V may be flat.
      return std::max(first_safe_slice(grid_, values_[player] + first_ + point) - 1, 0);
    });
    std::copy_n(candidates_.begin(), points_ * m_, chosen_.controls.begin());
    find_rates(chosen_);
    for (int player = 0; player < players_; ++player) try_side(player, 1);
    if (!has_budgets_) {
      write_flow(0, 0);
      return;
    }

    const std::vector<float> equilibrium = chosen_.controls;
    for (int slice = 0; slice < grid_.slices; ++slice) {
      read_costates([&](int /*player*/, int /*point*/) { return slice; });
      for (int player = 0; player < players_; ++player) {
        chosen_.controls = equilibrium;
        adopt(player, 0, chosen_);
        find_rates(chosen_);
        try_side(player, 1);
        write_flow(player, slice);
      }
    }
  }

  float fastest = 0;

 private:
  /// Joint controls for the line, and what they lead to.
  struct Choice {
    Choice(int points, int n, int m, int players)
        : controls(points * m), dynamics(points * n), costs(players * points), penalties(costs) {}
    std::vector<float> controls, dynamics, costs, penalties;
  };

  float* costate(int side, int player, int point) {
    return &costates_[((side * players_ + player) * points_ + point) * n_];
  }

  /// ∇V over the running cost's weight, on both sides, and the controls that each side asks for.
  template <class SliceOf>
  void read_costates(const SliceOf& slice_of) {
    for (int player = 0; player < players_; ++player) {
      Grid::Index index = index_;
      for (int point = 0; point < points_; ++point) {
        index[grid_.along] = point;
        const int slice = slice_of(player, point);
        const float* node = values_[player] + slice * grid_.slice_size() + first_ + point;
        const double weight = cost_weight(node, slice);
        for (int a = 0; a < n_; ++a) {
          const Axis& axis = grid_.axes[a];
          const auto factor = static_cast<float>(1 / (weight * axis.spacing));
          const auto at = [&](int step) {
            return node[(axis.inside(index[a] + step) - index[a]) * axis.stride];
          };
          // Half of the lesser bend makes each difference exact for a parabola, and leaves a ridge
          // sharp.
          const auto bend = [&](int step) { return at(step - 1) - 2 * at(step) + at(step + 1); };
          const auto correction = [&](int side) {
            if (!is_penalised_ || bend(0) * bend(side) <= 0) return 0.0F;
            return (std::abs(bend(0)) < std::abs(bend(side)) ? bend(0) : bend(side)) / 2;
          };
          costate(0, player, point)[a] = (*node - at(-1) + correction(-1)) * factor;
          costate(1, player, point)[a] = (at(1) - *node - correction(1)) * factor;
          if (grid_.extrapolates) follow_floor_at_edge(player, point, a, index[a], factor);
        }
      }
    }
    find_candidates();
  }

  /// The difference toward the outside of the grid. See `Grid::extrapolates`.
  void follow_floor_at_edge(int player, int point, int a, int node, float factor) {
    const Axis& axis = grid_.axes[a];
    if (axis.is_periodic) return;
    const float* floor = flow_.floors[player] + first_ + point;
    if (node == 0) costate(0, player, point)[a] = (floor[axis.stride] - *floor) * factor;
    if (node + 1 == axis.points)
      costate(1, player, point)[a] = (*floor - floor[-axis.stride]) * factor;
  }

  void find_candidates() {
    for (int side = 0; side < sides; ++side) {
      const OptimalControls<float> query{.at = {{&time_}, {states_.data(), n_}},
                                         .costates = {costate(side, 0, 0), points_ * n_, n_},
                                         .controls = {&candidates_[side * points_ * m_], m_}};
      game_.run({points_}, query);
    }
    for (int i = 0; flow_.bounds != nullptr && i < std::ssize(candidates_); ++i) {
      candidates_[i] =
          std::clamp<float>(candidates_[i], static_cast<float>(flow_.bounds->lower[i % m_]),
                            static_cast<float>(flow_.bounds->upper[i % m_]));
    }
  }

  /// -∂V/∂z, or for compressed values their slope by the true ones.
  double cost_weight(const float* node, int slice) const {
    if (is_penalised_) return 1 / (knee_of(game_.info()) * std::cosh(*node));
    if (!has_budgets_) return least_cost_weight;
    const float* upper = slice > 0 ? node : node + grid_.slice_size();
    return std::max<double>((*(upper - grid_.slice_size()) - *upper) / grid_.axes.back().spacing,
                            least_cost_weight);
  }

  void find_rates(Choice& choice) const {
    game_.run({points_}, Rates<float>{.at = {{&time_}, {states_.data(), n_}},
                                      .controls = {choice.controls.data(), m_},
                                      .dynamics = {choice.dynamics.data(), n_},
                                      .running_costs = {choice.costs.data(), points_, 1},
                                      .penalties = {choice.penalties.data(), points_, 1}});
  }

  void adopt(int player, int side, Choice& choice) const {
    const int first = game_.info().first_control(player);
    const int count = game_.info().num_controls(player);
    for (int point = 0; point < points_; ++point) {
      std::copy_n(&candidates_[(side * points_ + point) * m_ + first], count,
                  &choice.controls[point * m_ + first]);
    }
  }

  /// How much lower the player's upwind Hamiltonian is under the rival choice. Term by term, so
  /// that the large terms which both choices share cancel exactly.
  float gain(int player, int point) {
    float sum = chosen_.costs[player * points_ + point] - rival_.costs[player * points_ + point];
    for (int a = 0; a < n_; ++a) {
      const auto term = [&](const Choice& choice) {
        const float rate = choice.dynamics[point * n_ + a];
        return rate * costate(rate > 0 ? 1 : 0, player, point)[a];
      };
      sum += term(chosen_) - term(rival_);
    }
    return sum;
  }

  /// Lets the player switch to the control of that side wherever it gains. At a ridge of V, a
  /// central difference would see no way down.
  void try_side(int player, int side) {
    rival_.controls = chosen_.controls;
    adopt(player, side, rival_);
    if (rival_.controls == chosen_.controls) return;
    find_rates(rival_);
    for (int point = 0; point < points_; ++point) {
      if (gain(player, point) <= 0) continue;
      std::copy_n(&rival_.controls[point * m_], m_, &chosen_.controls[point * m_]);
      std::copy_n(&rival_.dynamics[point * n_], n_, &chosen_.dynamics[point * n_]);
      for (int p = 0; p < players_; ++p)
        chosen_.costs[p * points_ + point] = rival_.costs[p * points_ + point];
    }
  }

  void write_flow(int owner, int slice) {
    const int64_t first = slice * grid_.slice_size() + first_;
    const PlayerRows<float> velocities{flow_.velocities.data_ptr<float>(),
                                       flow_.velocities.stride(0), grid_.size()};
    float* cost_rates = rows_of<float>(flow_.cost_rates).data;
    for (int point = 0; point < points_; ++point) {
      float speed = 0;
      for (int a = 0; a < std::ssize(grid_.axes); ++a) {
        const float rate =
            a < n_ ? chosen_.dynamics[point * n_ + a] : -chosen_.costs[owner * points_ + point];
        velocities(owner, a)[first + point] = rate / static_cast<float>(grid_.axes[a].spacing);
        speed += std::abs(velocities(owner, a)[first + point]);
      }
      fastest = std::max(fastest, speed);
      for (int player = 0; is_penalised_ && player < players_; ++player) {
        const int at = player * points_ + point;
        cost_rates[player * grid_.size() + first + point] =
            chosen_.costs[at] + chosen_.penalties[at];
      }
    }
  }

  const Game& game_;
  const Grid& grid_;
  Rows<const float> values_;
  const Flow& flow_;
  float time_;
  int n_;
  int m_;
  int players_;
  int points_;
  bool has_budgets_;
  bool is_penalised_;
  Grid::Index index_{};
  int64_t first_ = 0;
  std::vector<float> states_, costates_, candidates_;
  Choice chosen_, rival_;
};

}  // namespace

int first_safe_slice(const Grid& grid, const float* node) {
  int slice = 0;
  while (slice < grid.slices && node[slice * grid.slice_size()] > grid.axes.back().spacing) ++slice;
  return slice;
}

double choose_controls(const Game& game, const Grid& grid, const Tensor& values, double time,
                       const Flow& flow) {
  constexpr int64_t lines_per_task = 16;
  std::mutex mutex;
  float fastest = 0;
  parallel_tasks((grid.lines_per_slice + lines_per_task - 1) / lines_per_task, [&](int64_t task) {
    LineSteerer steerer(game, grid, values, time, flow);
    for (int64_t line = task * lines_per_task;
         line < std::min((task + 1) * lines_per_task, grid.lines_per_slice); ++line)
      steerer.choose_controls(line);
    const std::scoped_lock lock(mutex);
    fastest = std::max(fastest, steerer.fastest);
  });
  return fastest;
}

}  // namespace emp::level_set
