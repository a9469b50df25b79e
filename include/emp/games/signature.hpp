#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <typeinfo>
#include <vector>

#include "emp/config/binder.hpp"
#include "emp/core/box.hpp"
#include "emp/games/canvas.hpp"
#include "emp/games/definition.hpp"

namespace emp {

/// The names and boxes that games of both kinds have.
struct Signature {
  std::string name;
  int players = 2;
  std::vector<std::string> state_names;
  std::vector<std::string> control_names;
  std::vector<int> control_owners;  ///< The player that sets each control.
  std::vector<bool> is_periodic;    ///< For each state. The period is 2π.

  Box controls;
  Box starts;  ///< The EMP paper's X_GT.
  Box domain;  ///< Its X_HJ.

  /// For each parameter of `game.ranges`, the value that is scored, or NaN for its whole range.
  /// Those parameters are the last states, and their ranges are part of both boxes.
  std::vector<double> picks;

  std::string settings;  ///< The resolved `game:` section, as YAML.
  /// The game's class, as `typeid` names it. It lies in the binary that holds the game's code.
  const char* type_name = nullptr;

  /// Empty unless the game has `draw`. It takes a state, and each control's integral so far.
  std::function<void(Canvas&, const double*, const double*)> draw;

  int num_states() const { return static_cast<int>(state_names.size()); }
  int num_ranged() const { return static_cast<int>(picks.size()); }
  int num_moving_states() const { return num_states() - num_ranged(); }
  /// The starts, with each picked parameter at its value.
  Box picked_starts() const;
  int num_controls() const { return static_cast<int>(control_names.size()); }
  int num_controls(int player) const {
    return static_cast<int>(std::ranges::count(control_owners, player));
  }
  int most_controls() const {
    int most = 0;
    for (int player = 0; player < players; ++player) most = std::max(most, num_controls(player));
    return most;
  }
  int first_control(int player) const {
    return static_cast<int>(std::ranges::lower_bound(control_owners, player) -
                            control_owners.begin());
  }
};

/// A state's or control's name without its player's suffix: `u` for `u_1` and `u_2`.
std::string shared_name(const std::string& name);

namespace detail {

/// Binds `name: [lower, upper]` for each name. Angles default to a whole turn.
Box bind_box(const Binder& bind, const std::vector<std::string>& names,
             const std::vector<bool>& is_angle, bool allows_points);

/// The same, with `defaults` for the names that are not set.
Box bind_box(const Binder& bind, const std::vector<std::string>& names, Box defaults,
             bool allows_points = false);

void append_names(const auto& source, std::vector<std::string>& target) {
  target.insert(target.end(), source.items.begin(), source.items.end());
}

/// Fills in the part that the class fixes.
template <class G>
void describe_class(Signature& info) {
  info.type_name = typeid(G).name();
  append_names(G::states, info.state_names);
  append_names(G::controls, info.control_names);
  info.players = num_players<G>;
  for (int player = 0; const int count : G::controls.counts)
    info.control_owners.insert(info.control_owners.end(), count, player++);
  for (int i = 0; i < num_states<G>; ++i) info.is_periodic.push_back(is_periodic<G>(i));
}

template <class G>
void adopt_drawing(const G& game, Signature& info) {
  using X = StateOf<G, double>;
  using U = ControlOf<G, double>;
  if constexpr (requires(Canvas canvas) { game.draw(canvas, X()); }) {
    info.draw = [game](Canvas& canvas, const double* x, const double* /*integrals*/) {
      game.draw(canvas, as_constants<double, X::size()>(x));
    };
  } else if constexpr (requires(Canvas canvas) { game.draw(canvas, X(), U()); }) {
    info.draw = [game](Canvas& canvas, const double* x, const double* integrals) {
      game.draw(canvas, as_constants<double, X::size()>(x),
                as_constants<double, U::size()>(integrals));
    };
  }
}

}  // namespace detail
}  // namespace emp
