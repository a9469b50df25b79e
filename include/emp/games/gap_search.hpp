#pragma once

#include <cmath>
#include <limits>

#include "emp/games/integrator.hpp"
#include "emp/games/model.hpp"

namespace emp::detail {

/// Finds the least gaps over a control period, wherever in it they lie.
///
/// Within a step of the integration the state follows the midpoint rule's own parabola. The gaps
/// are sampled along it with their rates. An interval is halved for as long as it could hide a
/// lower gap than any seen so far, so a corner of a gap is found as surely as a smooth minimum.
/// Only a gap that dips and recovers within one step, with no trace at either end, escapes.
template <class G, class T>
class GapSearch {
 public:
  /// The players' gaps, one after another.
  static constexpr int count = num_players<G> * num_constraints<G>;

  EMP_HD GapSearch(const Model<G>& model, T ceiling) : model_(model), ceiling_(ceiling) {
    for (int i = 0; i < count; ++i) least_[i] = std::numeric_limits<T>::infinity();
  }

  EMP_HD Vec<T, count> least_gaps(T time, const T* state, const T* controls,
                                  const ControlPeriod& control_period) {
    const auto u = as_constants<Plain<T>, num_controls<G>>(controls);
    step_ = control_period.duration / control_period.substeps;
    end_ = as_constants<Plain<T>, num_states<G>>(state);
    Sample left;
    for (int substep = 0; substep < control_period.substeps; ++substep) {
      time_ = time + substep * step_;
      start_ = end_;
      end_ = integrate(model_.game, Plain<T>(time_), start_, u, {step_},
                       [&](const Plain<T>& /*time*/, const State& x) { midpoint_ = x; });
      if (substep == 0) left = sample(0);
      left = cross_step(left);
    }
    return least_;
  }

 private:
  using State = StateOf<G, Plain<T>>;
  using Rated = Dual<T, 1>;  ///< With its rate by the share of the step.
  using Sample = Vec<Rated, count>;

  /// Walks from the step's first sample to its last, which it returns.
  EMP_HD Sample cross_step(Sample left) {
    constexpr T narrowest = 8 * std::numeric_limits<T>::epsilon();
    for (T share = 0, width = 1; share < 1;) {
      const Sample right = sample(share + width);
      if (width > narrowest && may_hide_less(left, right, width)) {
        width /= 2;
      } else {
        left = right;
        share += width;
        width = std::fmin(2 * width, 1 - share);
      }
    }
    return left;
  }

  EMP_HD Sample sample(T share) {
    StateOf<G, Rated> x;
    for (int i = 0; i < num_states<G>; ++i) {
      const T slope = 2 * (midpoint_[i].value - start_[i].value);
      const T bend = end_[i].value - start_[i].value - slope;
      x[i].value = start_[i].value + share * (slope + share * bend);
      x[i].d[0] = slope + 2 * share * bend;
    }
    const Rated time = Rated::variable(share, 0) * step_ + time_;
    Sample all;
    EMP_UNROLL
    for (int player = 0; player < num_players<G>; ++player) {
      const auto gaps = model_.game.gaps(player, time, x);
      for (int k = 0; k < num_constraints<G>; ++k) all[player * num_constraints<G> + k] = gaps[k];
    }
    for (int i = 0; i < count; ++i) {
      if (all[i].value < least_[i] || std::isnan(all[i].value)) least_[i] = all[i].value;
    }
    return all;
  }

  EMP_HD bool may_hide_less(const Sample& left, const Sample& right, T width) const {
    for (int i = 0; i < count; ++i) {
      const T change = right[i].value - left[i].value;
      const T first = left[i].d[0] * width;
      const T last = right[i].d[0] * width;
      // The cubic through both samples is then monotone (Fritsch and Carlson, 1980).
      const T steepest = std::abs(first) > std::abs(last) ? std::abs(first) : std::abs(last);
      if (first * change > 0 && last * change > 0 && steepest <= 3 * std::abs(change)) continue;
      // Otherwise the gap is taken to change no faster than it does at either sample.
      const T floor = (left[i].value + right[i].value - steepest) / 2;
      if (floor < ceiling_ &&
          floor < least_[i] - T(gap_tolerance * model_.gap_scales[i % num_constraints<G>]))
        return true;
    }
    return false;
  }

  const Model<G>& model_;
  T ceiling_;
  double time_ = 0;
  double step_ = 0;
  State start_, midpoint_, end_;
  Vec<T, count> least_;
};

}  // namespace emp::detail
