#pragma once

/// The Riccati recursion of the linear-quadratic game that approximates a game around one play.
///
/// Over a period δx' = J δz, with z = (x, u). Player i's next costate is mᵢ' + Mᵢ' δx', so its cost
/// from here has the gradient gᵢ + Hᵢ δz, where
///
///     gᵢ = ∇(l + P) + Jᵀ mᵢ',   Hᵢ = ∇²(l + P) + Jᵀ Mᵢ' J.
///
/// Setting each control's row of its own player's gradient to zero gives δu = k + K δx. Then
///
///     open loop:   [Mᵢ | mᵢ] = the state rows of [Hᵢ | gᵢ] with that δu put in,
///     feedback:    the same, plus Kᵀ times the control rows.
///
/// The curvature of f is dropped. Each term p of the penalty has the curvature ∇p ∇pᵀ / p, which is
/// exact on the exponential foot of its wall and never negative.

#include <cmath>

#include "sim/sweep_kernels.hpp"

namespace emp {

/// It works in doubles, since a stiff cost leaves M as a small difference of large terms. A task of
/// the crew owns one row of a player's matrix.
template <class T>
class NewtonStep {
 public:
  EMP_HD static int workspace_size(int players, int n, int m) {
    const int z = n + m;
    return players * (n * (n + 1) + z * (z + 1) + z * (n + 1) + z) + m * (z + 1) + 3 * m;
  }

  /// Begins at the horizon.
  EMP_HD NewtonStep(const Sweep<T>& sweep, int64_t trajectory, const Crew& crew)
      : sweep_(sweep),
        terms_(sweep.newton),
        crew_(crew),
        players_(sweep.layout.players),
        n_(sweep.layout.states),
        m_(terms_.controls),
        z_(n_ + m_),
        costates_(terms_.workspace.data != nullptr ? terms_.workspace[trajectory]
                                                   : crew.memory<double>()),
        stages_(costates_ + players_ * n_ * (n_ + 1)),
        scratch_(stages_ + players_ * z_ * (z_ + 1)),
        diagonals_(scratch_ + players_ * z_ * (n_ + 1)),
        system_(diagonals_ + players_ * z_),
        efforts_(system_ + m_ * (z_ + 1)),
        held_(efforts_ + m_),
        decrements_(held_ + m_) {
    crew_.each(m_, [&](int j) { decrements_[j] = 0; });
    crew_.each(players_, [&](int player) {
      fill(costate(player, 0), n_ * (n_ + 1));
      for_each_curvature(player, terms_.terminal_curvatures[trajectory],
                         [&](int i, int j, double entry) {
                           if (i < n_ && j < n_) costate(player, i)[j] += entry;
                         });
      for (int i = 0; i < n_; ++i)
        costate(player, i)[n_] = sweep.terminal_costs(player, trajectory)[jet::gradient + i];
    });
  }

  /// Takes the costates back over a period, and writes that period's outputs.
  EMP_HD void operator()(int64_t node) const {
    expand(node);
    find_strategies(node);
    close_loop();
    each_row([&](int player, int i) {
      if (i < n_)
        sweep_.cost_to_go(player, node)[jet::gradient + i] = static_cast<T>(costate(player, i)[n_]);
    });
    crew_.each(m_, [&](int j) { write_control(node, j); });
  }

  EMP_HD double decrement() const {
    double sum = 0;
    for (int j = 0; j < m_; ++j) sum += decrements_[j];
    return sum;
  }

 private:
  /// Row i of [M | m].
  EMP_HD double* costate(int player, int i) const {
    return costates_ + (player * n_ + i) * (n_ + 1);
  }
  /// Row i of [H | g].
  EMP_HD double* stage(int player, int i) const { return stages_ + (player * z_ + i) * (z_ + 1); }
  EMP_HD double* scratch(int player, int i) const {
    return scratch_ + (player * z_ + i) * (n_ + 1);
  }
  EMP_HD double* diagonal(int player) const { return diagonals_ + player * z_; }
  /// Control j's equation: its coefficients of δu, and then of δx and 1 on the other side.
  EMP_HD double* equation(int j) const { return system_ + j * (z_ + 1); }
  /// Row j of [K | k], once the system is solved.
  EMP_HD double* strategy(int j) const { return equation(j) + m_; }

  EMP_HD double about(int j, int column) const { return terms_.control_table[j][column]; }
  EMP_HD int owner(int j) const { return static_cast<int>(about(j, control_column::owner)); }
  EMP_HD bool optimises(int player) const { return terms_.goal.lets_optimise(player); }

  /// Runs `task(player, c)` for each row c of a player's [H | g] that is needed.
  template <class Task>
  EMP_HD void each_row(const Task& task) const {
    crew_.each(terms_.num_rows, [&](int k) {
      const auto row = static_cast<int>(terms_.rows[k]);
      task(row / z_, row % z_);
    });
  }

  EMP_HD static void fill(double* target, int count, double value = 0) {
    for (int i = 0; i < count; ++i) target[i] = value;
  }

  /// Games are sparse, so most weights are zero.
  template <class Source>
  EMP_HD static void add(double* __restrict target, double weight, const Source* __restrict source,
                         int count) {
    if (weight == 0) return;
    for (int i = 0; i < count; ++i) target[i] += weight * source[i];
  }

  /// Visits the entries of the player's Hessian on both sides of the diagonal. Clipping leaves a
  /// convex cost as it is.
  template <class Visit>
  EMP_HD void for_each_curvature(int player, const T* values, const Visit& visit) const {
    const bool clips = terms_.goal.clips_hessians;
    double* own = diagonal(player);
    fill(own, z_);
    for (int pass = 0; pass < 2; ++pass) {
      for (int k = 0; k < terms_.num_entries; ++k) {
        const T* entry = terms_.entries + k * hessian_entry::size;
        const auto i = static_cast<int>(entry[hessian_entry::row]);
        const auto j = static_cast<int>(entry[hessian_entry::column]);
        if (static_cast<int>(entry[hessian_entry::player]) != player || (i == j) != (pass == 0))
          continue;
        double value = values[k];
        if (i == j) {
          own[i] = clips && value < 0 ? 0 : value;
          visit(i, i, own[i]);
          continue;
        }
        if (clips)
          value = std::copysign(std::fmin(std::abs(value), std::sqrt(own[i] * own[j])), value);
        visit(i, j, value);
        visit(j, i, value);
      }
    }
  }

  /// Forms each [H | g].
  EMP_HD void expand(int64_t node) const {
    crew_.each(players_ * z_ * (z_ + 1), [&](int i) { stages_[i] = 0; });
    crew_.each(players_, [&](int player) {
      if (optimises(player)) add_cost_curvature(player, node);
    });
    const OutcomeLayout& layout = sweep_.layout;
    const double weight = sweep_.penalty_weight();
    each_row([&](int player, int c) {
      double* carried = scratch(player, c);  // Of Jᵀ [M' | m']
      fill(carried, n_ + 1);
      for (int i = 0; i < n_; ++i)
        add(carried, sweep_.slopes(node, i)[c], costate(player, i), n_ + 1);
      for (int i = 0; i < n_; ++i) add(stage(player, c), carried[i], sweep_.slopes(node, i), z_);
      stage(player, c)[z_] = carried[n_] + sweep_.slopes(node, layout.running_cost(player))[c] +
                             weight * sweep_.slopes(node, layout.penalty(player))[c];
      // Gauss and Newton's form for each wall: its slope squared, over its size.
      for (int term = 0; term < layout.terms; ++term) {
        const double size = sweep_.outcomes[node][layout.penalty_term(player, term)];
        if (weight * size <= terms_.negligible_penalty) continue;
        const T* slopes = sweep_.slopes(node, layout.penalty_term(player, term));
        add(stage(player, c), weight * slopes[c] / size, slopes, z_);
      }
    });
  }

  /// The states' curvature goes half to each end of the period, as in the trapezoidal rule.
  EMP_HD void add_cost_curvature(int player, int64_t node) const {
    const double duration = terms_.duration;
    for_each_curvature(player, terms_.curvatures[node], [&](int i, int j, double entry) {
      const bool is_of_states = i < n_ && j < n_;
      if (is_of_states) costate(player, i)[j] += duration / 2 * entry;
      stage(player, i)[j] += (is_of_states ? duration / 2 : duration) * entry;
    });
    for (int j = 0; j < m_; ++j) {
      if (owner(j) != player) continue;
      efforts_[j] = std::fmax(diagonal(player)[n_ + j], about(j, control_column::least_curvature));
      stage(player, n_ + j)[n_ + j] = duration * efforts_[j];
    }
  }

  /// A control that presses on a bound, or would pass it, is held there and has no gain.
  EMP_HD void find_strategies(int64_t node) const {
    const T* played = terms_.played_controls[node];
    crew_.each(m_, [&](int j) {
      held_[j] = NAN;
      if (!optimises(owner(j))) return;
      const double slope = stage(owner(j), n_ + j)[z_];
      if (slope > 0 ? played[j] <= about(j, control_column::lowest)
                    : played[j] >= about(j, control_column::highest))
        held_[j] = 0;
    });
    // The step to the bound that a free control passes, or else NaN.
    const auto cut_step = [&](int j) -> double {
      if (!optimises(owner(j)) || !std::isnan(held_[j])) return NAN;
      const double down = about(j, control_column::lowest) - played[j];
      const double up = about(j, control_column::highest) - played[j];
      if (strategy(j)[n_] < down) return down;
      return strategy(j)[n_] > up ? up : NAN;
    };
    for (;;) {
      crew_.each(m_, [&](int j) { write_equation(node, j); });
      solve_system();
      bool has_changed = false;
      for (int j = 0; j < m_; ++j) has_changed = has_changed || !std::isnan(cut_step(j));
      if (!has_changed) return;
      crew_.wait();
      crew_.each(m_, [&](int j) {
        if (const double step = cut_step(j); !std::isnan(step)) held_[j] = step;
      });
    }
  }

  EMP_HD void write_equation(int64_t node, int j) const {
    fill(equation(j), z_ + 1);
    equation(j)[j] = 1;
    if (!optimises(owner(j))) {
      add(strategy(j), 1, terms_.gains[node] + j * n_, n_);
    } else if (!std::isnan(held_[j])) {
      strategy(j)[n_] = held_[j];
    } else {
      const double* own = stage(owner(j), n_ + j);
      // A control never costs less than its effort, whatever the others' pull does to M.
      const double curvature = std::fmax(own[n_ + j], terms_.duration * efforts_[j]);
      add(equation(j), 1 / curvature, own + n_, m_);
      equation(j)[j] = 1;
      add(strategy(j), -1 / curvature, own, n_);
      strategy(j)[n_] = -own[z_] / curvature;
    }
  }

  /// Gauss-Jordan elimination with row pivoting, which leaves each used column as it is. A result
  /// that is not finite becomes zero.
  EMP_HD void solve_system() const {
    for (int j = 0; j < m_; ++j) {
      int pivot = j;
      for (int i = j + 1; i < m_; ++i)
        pivot = std::abs(equation(i)[j]) > std::abs(equation(pivot)[j]) ? i : pivot;
      const double scale = 1 / equation(pivot)[j];
      const int rest = j + 1;
      crew_.each(z_ - j, [&](int c) {
        const double entry = scale * equation(pivot)[rest + c];
        equation(pivot)[rest + c] = equation(j)[rest + c];
        equation(j)[rest + c] = entry;
      });
      crew_.each(m_, [&](int i) {
        if (i != j)
          add(equation(i) + rest, -equation(i == pivot ? j : i)[j], equation(j) + rest, z_ - j);
      });
    }
    crew_.each(m_, [&](int j) {
      double sum = 0;
      for (int i = 0; i <= n_; ++i) sum += strategy(j)[i];
      equation(j)[0] = sum;
    });
    double sum = 0;
    for (int j = 0; j < m_; ++j) sum += equation(j)[0];
    if (std::isfinite(sum)) return;
    crew_.each(m_, [&](int j) { fill(strategy(j), n_ + 1); });
  }

  /// Puts the strategies into each [H | g], which gives this period's [M | m].
  EMP_HD void close_loop() const {
    const bool reacts = terms_.goal.equilibrium != EquilibriumKind::open_loop;
    each_row([&](int player, int c) {
      if (c >= n_ && !reacts) return;
      const double* source = stage(player, c);
      double* target = c < n_ ? costate(player, c) : scratch(player, c);
      for (int i = 0; i < n_; ++i) target[i] = source[i];
      target[n_] = source[z_];
      for (int j = 0; j < m_; ++j) add(target, source[n_ + j], strategy(j), n_ + 1);
    });
    if (!reacts) return;
    each_row([&](int player, int i) {
      for (int j = 0; j < m_ && i < n_; ++j)
        add(costate(player, i), strategy(j)[i], scratch(player, n_ + j), n_ + 1);
    });
  }

  EMP_HD void write_control(int64_t node, int j) const {
    if (terms_.offsets.data != nullptr) {
      for (int i = 0; i < n_; ++i) terms_.gains[node][j * n_ + i] = static_cast<T>(strategy(j)[i]);
      terms_.offsets[node][j] = static_cast<T>(strategy(j)[n_]);
    }
    if (!optimises(owner(j))) return;
    decrements_[j] -= strategy(j)[n_] * stage(owner(j), n_ + j)[z_];
    if (terms_.control_effects.data != nullptr) write_effects(node, j);
  }

  /// The costate at a period's start gives the best control for an instant, which is what a
  /// controller should learn. But where its feedback is fast, that control overshoots when it is
  /// held, and the plays oscillate. There the label turns into the step's own, the best for the
  /// period.
  EMP_HD void write_effects(int64_t node, int j) const {
    int own = 0;  // Its place among its player's controls.
    while (own < j && owner(j - own - 1) == owner(j)) ++own;
    T* effects = terms_.control_effects(owner(j), node) + own * (jet::gradient + n_);
    // Both are changes of the played control, and ignore its bounds.
    double for_instant = -effects[jet::value];
    for (int i = 0; i < n_; ++i)
      for_instant -= effects[jet::gradient + i] * costate(owner(j), i)[n_];
    for_instant /= efforts_[j];
    const double for_period = strategy(j)[n_] + (std::isnan(held_[j]) ? 0 : pressure(j));
    // The share of a disturbance that the feedback undoes in one period.
    const double effort = terms_.duration * efforts_[j];
    const double speed = 1 - effort / std::fmax(stage(owner(j), n_ + j)[n_ + j], effort);
    const double wanted = for_instant + std::fmin(1.0, 2 * speed) * (for_period - for_instant);

    // Just past a bound, a small error would take the control off it.
    const double lowest = about(j, control_column::lowest) - terms_.played_controls[node][j];
    const double highest = about(j, control_column::highest) - terms_.played_controls[node][j];
    const double margin = (highest - lowest) / 4;
    const double label = std::fmin(std::fmax(wanted, lowest - margin), highest + margin);
    const double root = std::sqrt(efforts_[j]);
    effects[effect::offset] = static_cast<T>(effects[jet::value] / root + root * label);
    effects[effect::slack] = static_cast<T>(root * (label - wanted));
    for (int i = 0; i < n_; ++i) effects[jet::gradient + i] /= static_cast<T>(root);
  }

  /// How far the slope that remains after the step would move a control against its effort.
  EMP_HD double pressure(int j) const {
    const double* own = stage(owner(j), n_ + j);
    double slope = own[z_];
    for (int k = 0; k < m_; ++k) slope += own[n_ + k] * strategy(k)[n_];
    return -slope / (terms_.duration * efforts_[j]);
  }

  const Sweep<T>& sweep_;
  const NewtonTerms<T>& terms_;
  const Crew& crew_;
  int players_, n_, m_, z_;
  double* costates_;
  double* stages_;
  double* scratch_;
  double* diagonals_;
  double* system_;
  double* efforts_;  ///< Each control's curvature in its own player's running cost.
  double* held_;     ///< The step of a control that is held on a bound, and NaN for the others.
  double* decrements_;
};

}  // namespace emp
