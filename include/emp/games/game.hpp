#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "emp/config/binder.hpp"
#include "emp/core/box.hpp"
#include "emp/core/rows.hpp"
#include "emp/games/queries.hpp"
#include "emp/games/signature.hpp"
#include "emp/games/units.hpp"

namespace emp {

/// What a game's class and config say about it, as run-time data.
struct GameInfo : Signature {
  std::vector<std::string> constraint_names;
  bool is_symmetric = false;  ///< The class claims it, and the bounds and domain agree.
  double horizon = 0;
  Units units;  ///< Its `gaps` are the configured `game.gap_scales`.
  /// Constant joint controls, at least one near each equilibrium.
  std::vector<std::vector<double>> guesses;

  /// The domain, without bounds for the periodic states.
  Box wrapped_domain() const;

  int num_constraints() const { return static_cast<int>(constraint_names.size()); }
  OutcomeLayout outcome_layout() const { return {num_states(), players}; }
  int num_directions(Derivatives derivatives) const {
    if (derivatives == Derivatives::none) return 0;
    return num_states() + (derivatives == Derivatives::by_states ? 0 : num_controls());
  }
  int outcome_size() const { return outcome_layout().size(); }
};

/// A game's batched queries in one precision.
template <class T>
class GameKernels {
 public:
  virtual ~GameKernels() = default;
  virtual void run(const Launch& launch, const OptimalControls<T>& query) const = 0;
  virtual void run(const Launch& launch, const Rates<T>& query) const = 0;
  virtual void run(const Launch& launch, const Constraints<T>& query) const = 0;
  virtual void run(const Launch& launch, const TerminalCosts<T>& query) const = 0;
  virtual void run(const Launch& launch, const Advance<T>& query) const = 0;
  virtual void run(const Launch& launch, const Outcomes<T>& query) const = 0;
  virtual void run(const Launch& launch, const LeastGaps<T>& query) const = 0;
};

/// A configured game with its type erased. Solvers and learners are compiled once, against this.
class Game {
 public:
  virtual ~Game() = default;

  virtual const GameInfo& info() const = 0;

  template <template <class> class Query, class T>
  void run(const Launch& launch, const Query<T>& query) const {
    kernels(T()).run(launch, query);
  }

  virtual void expand(const Expansion& expansion) const = 0;

  /// Writes the Hessians of the terminal costs: [players, x, x].
  virtual void terminal_hessians(const double* state, double* hessians) const = 0;

 private:
  virtual const GameKernels<float>& kernels(float) const = 0;
  virtual const GameKernels<double>& kernels(double) const = 0;
};

/// Builds the game that `game.name` names, and binds the rest of the `game:` section.
std::shared_ptr<const Game> make_game(const Binder& config);

/// Whether `zero_sum::make_game` builds it instead.
bool is_zero_sum_game(const std::string& name);

namespace detail {

using GameFactory = std::shared_ptr<const Game> (*)(const std::string& name, const Binder& section);

bool register_game(const char* name, GameFactory factory) noexcept;

/// Binds the horizon and the three boxes, and fills in what follows from them.
void bind_geometry(const Binder& section, GameInfo& info);

}  // namespace detail
}  // namespace emp
