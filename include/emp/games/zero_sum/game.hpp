#pragma once

#include <array>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "emp/config/binder.hpp"
#include "emp/core/box.hpp"
#include "emp/core/rows.hpp"
#include "emp/games/signature.hpp"
#include "emp/games/zero_sum/definition.hpp"
#include "emp/games/zero_sum/queries.hpp"

namespace emp::zero_sum {

/// The boxes and the start are in the game's own states, with angles as angles.
struct GameInfo : Signature {
  std::array<ControlSet, two_players> control_sets{};
  std::vector<std::string> diagnostic_names;
  std::vector<double> start;
  bool has_surrogate = false;
  bool has_exact_value = false;
  bool has_heuristic = false;

  /// n: the number of states, with each angle counted twice.
  int size() const {
    return num_states() + static_cast<int>(std::ranges::count(is_periodic, true));
  }
};

/// A configured game with its type erased.
class Game {
 public:
  virtual ~Game() = default;

  virtual const GameInfo& info() const = 0;
  /// Why the game has no equilibrium of the kind that is solved for from this start, or nothing.
  virtual std::string start_fault(std::span<const double> start) const = 0;

  virtual void run(const Launch& launch, const SaddleControls& query) const = 0;
  virtual void run(const Launch& launch, const PontryaginField& query) const = 0;
  virtual void run(const Launch& launch, const ControlSlopes& query) const = 0;
  virtual void run(const Launch& launch, const EndConditions& query) const = 0;
  virtual void run(const Launch& launch, const PathChecks& query) const = 0;
  virtual void run(const Launch& launch, const ExactValues& query) const = 0;
  virtual void run(const Launch& launch, const PlayStep& query) const = 0;
  virtual void run(const Launch& launch, const Rewards& query) const = 0;
};

/// Builds the game that `game.name` names, and binds the rest of the `game:` section.
std::shared_ptr<const Game> make_game(const Binder& config);

namespace detail {

using GameFactory = std::shared_ptr<const Game> (*)(const std::string& name, const Binder& section);
bool register_game(const char* name, GameFactory factory) noexcept;

/// Binds the start and the three boxes.
void bind_geometry(const Binder& section, GameInfo& info);

}  // namespace detail
}  // namespace emp::zero_sum
