#pragma once

#include <vector>

#include "emp/games/game.hpp"

namespace emp {

/// How the constraint's multiplier μ enters the costates.
enum class Multiplier : std::uint8_t {
  smooth,  ///< μ∇c = ∇P, and the cost includes ∫P.
  jump,    ///< A fixed μ in each period that violates the constraint, as the paper prints it.
};

/// The columns of the table that describes each control to a Newton sweep.
namespace control_column {
inline constexpr int owner = 0;
inline constexpr int lowest = 1;
inline constexpr int highest = 2;
inline constexpr int least_curvature = 3;  ///< A control that is free of charge would be singular.
inline constexpr int count = 4;
}  // namespace control_column

std::vector<double> control_table(const GameInfo& info);

/// A row of `Labels::control_effects` is as long as a jet, with these before its gradient's part.
namespace effect {
inline constexpr int offset = 0;
inline constexpr int slack = 1;
}  // namespace effect

/// Which equilibrium a Newton sweep heads for.
struct NewtonGoal {
  EquilibriumKind equilibrium = EquilibriumKind::open_loop;
  /// If it is a player, only that one optimises. The others follow the gains that they come with.
  int responder = -1;
  bool clips_hessians = true;  ///< Drops the costs' negative curvature.

  EMP_HD bool lets_optimise(int player) const { return responder < 0 || responder == player; }
};

/// The rows of the players' [H | g] that the sweep must form, as indices into [players, z]. In open
/// loop a player needs none for the others' controls, or for states that it cannot move.
std::vector<double> newton_rows(const GameInfo& info, const NewtonGoal& goal);

/// What turns the sweep into a Newton step. See `newton_step.hpp`.
template <class T>
struct NewtonTerms {
  int controls = 0;  ///< Their number. With none, the sweep holds the controls.
  NewtonGoal goal;
  double duration = 0;            ///< Of a period.
  double negligible_penalty = 0;  ///< Of a term in a period.
  Rows<const T> control_table;
  const T* entries = nullptr;
  int num_entries = 0;
  const T* rows = nullptr;  ///< See `newton_rows`.
  int num_rows = 0;
  Rows<const T> played_controls;
  Rows<const T> curvatures;
  Rows<const T> terminal_curvatures;
  Rows<double> workspace;  ///< For each trajectory, or null for the crew's own memory.

  // Outputs, each of which may be null.
  Rows<T> gains;       ///< K in δu = k + K δx, row-major.
  Rows<T> offsets;     ///< k
  Rows<T> decrements;  ///< For each trajectory, the rate at which the players' own costs fall.
  /// Comes in as the plays' `ControlSlopes`, and goes out as `Labels::control_effects`.
  PlayerRows<T> control_effects;

  NewtonTerms() = default;
  /// Fills in all but the views.
  NewtonTerms(const GameInfo& info, const NewtonGoal& wanted, double period)
      : controls(info.num_controls()),
        goal(wanted),
        duration(period),
        negligible_penalty(1e-7 * info.units.cost),
        num_entries(info.num_curved_entries()) {}
};

/// The numbers in a row of `NewtonTerms::workspace`.
int newton_workspace_size(const GameInfo& info);

/// The backward sweep of `sweep.hpp` on plain pointers, with a row for each trajectory. A view's
/// row `period * trajectories + trajectory` belongs to that period.
template <class T>
struct Sweep {
  OutcomeLayout layout;
  int periods = 0;
  int64_t trajectories = 0;
  Rows<const T> outcomes;
  Rows<const T> jacobians;
  PlayerRows<const T> terminal_costs;
  PlayerRows<const T> terminal_constraints;  ///< Only with `worst_constraint`.
  Multiplier multiplier = Multiplier::smooth;
  T jump = 0;
  const T* penalty_share = nullptr;
  PlayerRows<T> cost_to_go;
  /// If it is null, `cost_to_go` gets only the costates that the Newton step finds.
  PlayerRows<T> worst_constraint;
  NewtonTerms<T> newton;
  CrewPlan crew_plan;

  EMP_HD const T* slopes(int64_t node, int outcome) const {
    return jacobians[node] + outcome * (layout.states + newton.controls);
  }
  EMP_HD T penalty_weight() const { return penalty_share != nullptr ? *penalty_share : 1; }
};

template <class T>
void run(const Launch& launch, const Sweep<T>& sweep);

}  // namespace emp
