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

/// It works in doubles, since a stiff cost leaves M as a small difference of large terms.
template <class T>
class NewtonStep {
 public:
  EMP_HD static int workspace_size(int players, int n, int m) {
    const int z = n + m;
    return players * (n * (n + 1) + z * (z + 1)) + z * (n + 1) + m * (z + 1) + z + 2 * m;
  }

  /// Begins at the horizon.
  EMP_HD NewtonStep(const Sweep<T>& sweep, int64_t trajectory)
      : sweep_(sweep),
        terms_(sweep.newton),
        players_(sweep.layout.players),
        n_(sweep.layout.states),
        m_(terms_.controls),
        z_(n_ + m_),
        costates_(terms_.workspace[trajectory]),
        stages_(costates_ + players_ * n_ * (n_ + 1)),
        scratch_(stages_ + players_ * z_ * (z_ + 1)),
        system_(scratch_ + z_ * (n_ + 1)),
        diagonal_(system_ + m_ * (z_ + 1)),
        efforts_(diagonal_ + z_),
        held_(efforts_ + m_) {
    for (int player = 0; player < players_; ++player) {
      fill(costate(player, 0), n_ * (n_ + 1));
      for_each_curvature(player, terms_.terminal_curvatures[trajectory],
                         [&](int i, int j, double entry) {
                           if (i < n_ && j < n_) costate(player, i)[j] += entry;
                         });
      for (int i = 0; i < n_; ++i)
        costate(player, i)[n_] = sweep.terminal_costs(player, trajectory)[jet::gradient + i];
    }
  }

  /// Takes the costates back over a period, and writes that period's outputs.
  EMP_HD void operator()(int64_t node) {
    for (int player = 0; player < players_; ++player) {
      if (optimises(player)) expand(player, node);
    }
    find_strategies(node);
    for (int player = 0; player < players_; ++player) {
      if (optimises(player)) close_loop(player);
      for (int i = 0; i < n_; ++i)
        sweep_.cost_to_go(player, node)[jet::gradient + i] = static_cast<T>(costate(player, i)[n_]);
    }
    for (int j = 0, own = 0; j < m_; ++j) {
      own = j > 0 && owner(j) == owner(j - 1) ? own + 1 : 0;
      write_control(node, j, own);
    }
  }

  EMP_HD double decrement() const { return decrement_; }

 private:
  /// Row i of [M | m].
  EMP_HD double* costate(int player, int i) const {
    return costates_ + (player * n_ + i) * (n_ + 1);
  }
  /// Row i of [H | g].
  EMP_HD double* stage(int player, int i) const { return stages_ + (player * z_ + i) * (z_ + 1); }
  /// Control j's equation: its coefficients of δu, and then of δx and 1 on the other side.
  EMP_HD double* equation(int j) const { return system_ + j * (z_ + 1); }
  /// Row j of [K | k], once the system is solved.
  EMP_HD double* strategy(int j) const { return equation(j) + m_; }

  EMP_HD double about(int j, int column) const { return terms_.control_table[j][column]; }
  EMP_HD int owner(int j) const { return static_cast<int>(about(j, control_column::owner)); }
  EMP_HD bool optimises(int player) const {
    return terms_.goal.responder < 0 || terms_.goal.responder == player;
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
    fill(diagonal_, z_);
    for (int pass = 0; pass < 2; ++pass) {
      for (int k = 0; k < terms_.num_entries; ++k) {
        const T* entry = terms_.entries + k * hessian_entry::size;
        const auto i = static_cast<int>(entry[hessian_entry::row]);
        const auto j = static_cast<int>(entry[hessian_entry::column]);
        if (static_cast<int>(entry[hessian_entry::player]) != player || (i == j) != (pass == 0))
          continue;
        double value = values[k];
        if (i == j) {
          diagonal_[i] = clips && value < 0 ? 0 : value;
          visit(i, i, diagonal_[i]);
          continue;
        }
        if (clips)
          value = std::copysign(std::fmin(std::abs(value), std::sqrt(diagonal_[i] * diagonal_[j])),
                                value);
        visit(i, j, value);
        visit(j, i, value);
      }
    }
  }

  /// Forms [H | g].
  EMP_HD void expand(int player, int64_t node) {
    const double duration = terms_.duration;
    fill(stage(player, 0), z_ * (z_ + 1));
    // The states' curvature goes half to each end of the period, as in the trapezoidal rule.
    for_each_curvature(player, terms_.curvatures[node], [&](int i, int j, double entry) {
      const bool is_of_states = i < n_ && j < n_;
      if (is_of_states) costate(player, i)[j] += duration / 2 * entry;
      stage(player, i)[j] += (is_of_states ? duration / 2 : duration) * entry;
    });
    for (int j = 0; j < m_; ++j) {
      if (owner(j) != player) continue;
      efforts_[j] = std::fmax(diagonal_[n_ + j], about(j, control_column::least_curvature));
      stage(player, n_ + j)[n_ + j] = duration * efforts_[j];
    }

    fill(scratch_, z_ * (n_ + 1));  // Jᵀ [M' | m']
    for (int i = 0; i < n_; ++i) {
      const T* slopes = sweep_.slopes(node, i);
      for (int c = 0; c < z_; ++c)
        add(scratch_ + c * (n_ + 1), slopes[c], costate(player, i), n_ + 1);
    }
    for (int i = 0; i < n_; ++i) {
      for (int d = 0; d < z_; ++d) {
        const double slope = sweep_.slopes(node, i)[d];
        if (slope == 0) continue;
        for (int c = 0; c < z_; ++c) stage(player, c)[d] += scratch_[c * (n_ + 1) + i] * slope;
      }
    }

    const OutcomeLayout& layout = sweep_.layout;
    const double weight = sweep_.penalty_weight();
    for (int c = 0; c < z_; ++c) {
      stage(player, c)[z_] = scratch_[c * (n_ + 1) + n_] +
                             sweep_.slopes(node, layout.running_cost(player))[c] +
                             weight * sweep_.slopes(node, layout.penalty(player))[c];
    }
    add_penalty_curvature(player, node);
  }

  /// Gauss and Newton's form for each wall: its slope squared, over its size.
  EMP_HD void add_penalty_curvature(int player, int64_t node) {
    const OutcomeLayout& layout = sweep_.layout;
    const double weight = sweep_.penalty_weight();
    for (int term = 0; term < layout.terms; ++term) {
      const double size = sweep_.outcomes[node][layout.penalty_term(player, term)];
      if (weight * size <= terms_.negligible_penalty) continue;
      const T* slopes = sweep_.slopes(node, layout.penalty_term(player, term));
      for (int c = 0; c < z_; ++c) add(stage(player, c), weight * slopes[c] / size, slopes, z_);
    }
  }

  /// A control that presses on a bound, or would pass it, is held there and has no gain.
  EMP_HD void find_strategies(int64_t node) {
    const T* played = terms_.played_controls[node];
    for (int j = 0; j < m_; ++j) {
      held_[j] = NAN;
      if (!optimises(owner(j))) continue;
      const double slope = stage(owner(j), n_ + j)[z_];
      if (slope > 0 ? played[j] <= about(j, control_column::lowest)
                    : played[j] >= about(j, control_column::highest))
        held_[j] = 0;
    }
    for (bool has_changed = true; has_changed;) {
      for (int j = 0; j < m_; ++j) write_equation(node, j);
      if (!solve_system()) fill(system_, m_ * (z_ + 1));
      has_changed = false;
      for (int j = 0; j < m_; ++j) {
        if (!optimises(owner(j)) || !std::isnan(held_[j])) continue;
        const double down = about(j, control_column::lowest) - played[j];
        const double up = about(j, control_column::highest) - played[j];
        if (!(strategy(j)[n_] < down || strategy(j)[n_] > up)) continue;
        held_[j] = strategy(j)[n_] < down ? down : up;
        has_changed = true;
      }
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

  /// Gauss-Jordan elimination with row pivoting. False if the result is not finite.
  EMP_HD bool solve_system() const {
    for (int j = 0; j < m_; ++j) {
      int pivot = j;
      for (int i = j + 1; i < m_; ++i)
        pivot = std::abs(equation(i)[j]) > std::abs(equation(pivot)[j]) ? i : pivot;
      const double scale = 1 / equation(pivot)[j];
      for (int c = j; c <= z_; ++c) {
        const double entry = scale * equation(pivot)[c];
        equation(pivot)[c] = equation(j)[c];
        equation(j)[c] = entry;
      }
      for (int i = 0; i < m_; ++i) {
        if (i != j) add(equation(i) + j, -equation(i)[j], equation(j) + j, z_ + 1 - j);
      }
    }
    double sum = 0;
    for (int i = 0; i < m_ * (z_ + 1); ++i) sum += system_[i];
    return std::isfinite(sum);
  }

  /// Puts the strategies into [H | g], which gives this period's [M | m].
  EMP_HD void close_loop(int player) const {
    const auto substitute = [&](int c, double* target) {
      const double* source = stage(player, c);
      for (int i = 0; i < n_; ++i) target[i] = source[i];
      target[n_] = source[z_];
      for (int j = 0; j < m_; ++j) add(target, source[n_ + j], strategy(j), n_ + 1);
    };
    for (int i = 0; i < n_; ++i) substitute(i, costate(player, i));
    if (terms_.goal.equilibrium == EquilibriumKind::open_loop) return;
    for (int j = 0; j < m_; ++j) {
      substitute(n_ + j, scratch_);
      for (int i = 0; i < n_; ++i) add(costate(player, i), strategy(j)[i], scratch_, n_ + 1);
    }
  }

  /// `own` is the place of control j among its player's.
  EMP_HD void write_control(int64_t node, int j, int own) {
    if (terms_.offsets.data != nullptr) {
      for (int i = 0; i < n_; ++i) terms_.gains[node][j * n_ + i] = static_cast<T>(strategy(j)[i]);
      terms_.offsets[node][j] = static_cast<T>(strategy(j)[n_]);
    }
    if (!optimises(owner(j))) return;
    decrement_ -= strategy(j)[n_] * stage(owner(j), n_ + j)[z_];
    if (terms_.control_effects.data == nullptr) return;
    const double scale = 1 / (terms_.duration * std::sqrt(efforts_[j]));
    T* effects =
        terms_.control_effects(owner(j), node) + own * (jet::gradient + n_) + jet::gradient;
    for (int i = 0; i < n_; ++i)
      effects[i] = static_cast<T>(scale * sweep_.slopes(node, i)[n_ + j]);
  }

  const Sweep<T>& sweep_;
  const NewtonTerms<T>& terms_;
  int players_, n_, m_, z_;
  double* costates_;
  double* stages_;
  double* scratch_;
  double* system_;
  double* diagonal_;
  double* efforts_;  ///< Each control's curvature in its own player's running cost.
  double* held_;     ///< The step of a control that is held on a bound, and NaN for the others.
  double decrement_ = 0;
};

}  // namespace emp
