#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "emp/config/binder.hpp"
#include "emp/core/box.hpp"
#include "emp/core/rows.hpp"
#include "emp/games/queries.hpp"
#include "emp/games/signature.hpp"
#include "emp/games/units.hpp"

namespace emp {

/// What a player takes for granted when it weighs a change of its controls.
enum class EquilibriumKind : std::uint8_t {
  open_loop,  ///< The others keep to their controls.
  feedback,   ///< The others keep to their laws, and so react.
};

/// What a game's class and config say about it, as run-time data.
struct GameInfo : Signature {
  std::vector<std::string> constraint_names;
  bool is_symmetric = false;  ///< The class claims it, and the bounds and domain agree.
  /// In a symmetric game, the state whose place each takes when the players move on by one seat.
  std::vector<int> next_seat;
  bool has_costs = true;
  /// For `game.receding`, and empty without it: the projection [x, x] on the directions in which a
  /// shift of the state leaves the game as it is.
  std::vector<double> recentring;
  double horizon = 0;
  Units units;  ///< Its `gaps` are the configured `game.gap_scales`.
  bool has_standard_units = false;
  EquilibriumKind equilibrium = EquilibriumKind::open_loop;
  /// Constant joint controls to open a play with: the game's own, or else the library's.
  std::vector<std::vector<double>> guesses;
  bool has_own_guesses = false;
  int penalty_terms = 0;
  int features = 0;
  /// The entries of the costs' Hessians that are not always zero. See `Curvatures`.
  std::vector<double> curved_entries;
  /// The costates that reach a control, as indices into [players, x]. They are those of the states
  /// that their player can move.
  std::vector<int> active_costates;

  bool is_receding() const { return !recentring.empty(); }

  /// The domain, without bounds for the periodic states.
  Box wrapped_domain() const;

  int num_constraints() const { return static_cast<int>(constraint_names.size()); }
  OutcomeLayout outcome_layout(Derivatives derivatives = Derivatives::none) const {
    return {num_states(), players,
            derivatives == Derivatives::by_states_and_controls ? penalty_terms : 0};
  }
  int num_curved_entries() const {
    return static_cast<int>(curved_entries.size()) / hessian_entry::size;
  }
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
  virtual void run(const Launch& launch, const GapJets<T>& query) const = 0;
  virtual void run(const Launch& launch, const Advance<T>& query) const = 0;
  virtual void run(const Launch& launch, const Outcomes<T>& query) const = 0;
  virtual void run(const Launch& launch, const LeastGaps<T>& query) const = 0;
  virtual void run(const Launch& launch, const Curvatures<T>& query) const = 0;
  virtual void run(const Launch& launch, const ControlSlopes<T>& query) const = 0;
  virtual void run(const Launch& launch, const Features<T>& query) const = 0;
};

struct Plays;

/// A configured game with its type erased. Solvers and learners are compiled once, against this.
class Game {
 public:
  virtual ~Game() = default;

  virtual const GameInfo& info() const = 0;

  template <template <class> class Query, class T>
  void run(const Launch& launch, const Query<T>& query) const {
    kernels(T()).run(launch, query);
  }

  /// A row of the launch is a group of plays. See `plays.hpp`.
  virtual void play(const Launch& launch, const Plays& plays, const CrewPlan& crew) const = 0;

  virtual void expand(const Expansion& expansion) const = 0;

  /// Writes the Hessians of the terminal costs: [players, x, x].
  virtual void terminal_hessians(const double* state, double* hessians) const = 0;

 private:
  virtual const GameKernels<float>& kernels(float) const = 0;
  virtual const GameKernels<double>& kernels(double) const = 0;
};

/// Builds the game that `game.name` names, and binds the rest of the `game:` section. Without
/// `units`, a rough search measures them.
std::shared_ptr<const Game> make_game(const Binder& config, const std::optional<Units>& units = {});

/// Whether `zero_sum::make_game` builds it instead.
bool is_zero_sum_game(const std::string& name);

namespace detail {

/// One number of `game.ranges`.
struct RangedParameter {
  std::string name;  ///< Of its state: the key, or `theta_2` for a vector's entry.
  std::string key;
  int entry = -1;  ///< Of a vector, from 0.
  int entries = 0;
  double lower = 0;
  double upper = 0;
};
using Ranges = std::vector<RangedParameter>;

struct GameFactory {
  std::shared_ptr<const Game> (*make)(const std::string& name, const Binder& section,
                                      const std::optional<Units>& units, const Ranges& ranges);
  /// The bytes of one object of the class, after it has bound its parameters from each section.
  std::vector<std::string> (*bytes_after)(const std::vector<Binder>& sections);
};

bool register_game(const char* name, GameFactory factory) noexcept;

/// Binds the horizon and the three boxes, and fills in what follows from them.
void bind_geometry(const Binder& section, const Ranges& ranges, GameInfo& info);

/// Fills in what needs the configured game itself: its active costates, its symmetry, and how it
/// recedes.
void bind_structure(const Binder& section, const Ranges& ranges, const Game& game, GameInfo& info);

/// Those on and below the diagonal that are not zero at some probe, and those of each player's own
/// controls with themselves.
std::vector<double> find_curved_entries(const Game& game);

}  // namespace detail
}  // namespace emp
