#pragma once

/// A level-set solver for the coupled Hamilton-Jacobi equations of a game with up to four states.
///
///     penalised   ∂Vᵢ/∂t + ∇Vᵢ·f + lᵢ + Pᵢ = 0,                   Vᵢ(T) = gᵢ
///     epigraph    max(cᵢ - Vᵢ, ∂Vᵢ/∂t + ∇Vᵢ·f - lᵢ ∂Vᵢ/∂z) = 0,   Vᵢ(T) = max(cᵢ, gᵢ - z)
///     safety      the epigraph's with z = ∞, whose positive part is the unsafe set
///     reach       min(ℓ - V, ∂V/∂t + max min ∇V·f) = 0,             V(T) = ℓ, a team's least gap
///
/// Each player minimises its own upwind Hamiltonian. In the epigraph form the other player does so
/// at its least safe budget. The controls are then held for a period, over which the equations are
/// linear transport, and that runs on vectors whatever the game.

#include "solvers/start_solver.hpp"

namespace emp {

inline constexpr int max_level_set_states = 4;
inline constexpr int reach_snapshots = 20;

struct LevelSetSettings {
  enum class Equation : std::uint8_t { penalised, epigraph, safety, reach };
  enum class Scheme : std::uint8_t {
    upwind,  ///< First order, with Euler steps.
    weno,    ///< Fifth order (Jiang and Peng, 2000), with third-order Runge-Kutta steps.
  };
  enum class Constraint : std::uint8_t { gap, c };

  Equation equation = Equation::penalised;
  Scheme scheme = Scheme::weno;
  Constraint constraint = Constraint::gap;  ///< Minus the least gap, or the game's c.
  Box domain;
  std::vector<int> points;
  std::array<double, 2> budgets{};
  int budget_points = 41;
  double period = 0.05;
  double courant = 0.8;
  std::vector<int> team{0};  ///< For `reach`, with the bounds that the others keep to.
  Box assumed;

  /// Sets the defaults that depend on the game, and binds nothing if it has too many states.
  void parameters(const Binder& bind, const GameInfo& info);
};

/// Floats at t = 0, with a dimension for each state after the one for the players.
struct LevelSet {
  std::vector<Tensor> axes;  ///< The nodes of each state.
  /// The cost to go. It is infinite where no budget is safe, and undefined for `safety`.
  Tensor values;
  Tensor worst_constraints;  ///< The largest still to come.
  Tensor epigraph;           ///< V, with the budget as its second dimension. Only for `epigraph`.
  /// Only for `reach`: V at each of `times`, which rise from 0 to the horizon.
  Tensor safety_values;
  std::vector<double> times;

  /// Each of [fields, ...] at `states` [N, x], by multilinear interpolation: [fields, N]. NaN off
  /// the grid.
  Tensor interpolate(const GameInfo& info, const Tensor& field, const Tensor& states) const;
  /// The same for `values`. Those of the penalised game are smooth enough for cubics.
  Tensor values_at(const GameInfo& info, const Tensor& states) const;
};

/// Throws InputError for a game with too many states, or a grid that would not fit in memory.
void check_level_set(const GameInfo& info, const LevelSetSettings& settings);

LevelSet solve_level_set(const Game& game, const LevelSetSettings& settings);

/// An estimate of the error of each player's value at `states`: [P, N]. It solves again on a
/// coarser grid, and takes the error to be of first order.
Tensor estimate_errors(const Game& game, const LevelSetSettings& settings, const LevelSet& fine,
                       const Tensor& states);

}  // namespace emp
