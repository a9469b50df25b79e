#pragma once

#include "emp/core/rows.hpp"

namespace emp {

/// EMP's own loss terms. `loss_terms.hpp` says which of them a stage has.
enum class PinnTerm : std::uint8_t {
  residual,
  safety_residual,
  combined_residual,
  cost_boundary,
  safety_boundary,
  combined_boundary,
  value,
  gradient,
  safety,
  safety_gradient,
  control,
  bellman,
  safety_bellman,
  count
};

/// Those terms' errors, or their derivatives by the networks' jets. A row of the launch is a player
/// at a point. The points are the parts of a batch, in the order of the members below.
template <class T>
struct PinnLossRows {
  struct Rollout {
    int64_t count = 0;
    PlayerRows<const T> cost_labels;
    PlayerRows<const T> safety_labels;
    PlayerRows<const T> control_effects;  ///< A jet's worth for each of `most_controls`.
    PlayerRows<const T> slot_weights;
  };
  struct Next {
    int64_t count = 0;
    PlayerRows<const T> period_costs;
    PlayerRows<const T> period_constraints;
  };
  struct Interior {
    int64_t count = 0;
    Rows<const T> dynamics;
    PlayerRows<const T> running_costs;
    PlayerRows<const T> penalties;
    PlayerRows<const T> constraints;
    PlayerRows<const T> budgets;
  };
  struct Boundary {
    int64_t count = 0;
    PlayerRows<const T> terminal_costs;
    PlayerRows<const T> constraints;
    PlayerRows<const T> budgets;
  };

  Rollout rollout;
  Next next;
  Interior interior;
  Boundary boundary;
  PlayerRows<const T> costs;  ///< The networks' jets at all points.
  PlayerRows<const T> safeties;

  int states = 0;
  int most_controls = 0;
  const T* penalty_share = nullptr;  ///< If null, the cost has no penalty.
  T under_prediction = 1;
  T control_width = 0;
  T period = 0;

  int num_columns = 0;
  int columns[static_cast<int>(
      PinnTerm::count)]{};  ///< Each term's, from 1. With 0 it is left out.

  Rows<T> errors;  ///< [players × points, columns]

  // In place of `errors`: the derivatives of their sum, with a weight for each column.
  const T* weights = nullptr;
  PlayerRows<T> by_costs;
  PlayerRows<T> by_safeties;
};

template <class T>
void run(const Launch& launch, const PinnLossRows<T>& losses);

}  // namespace emp
