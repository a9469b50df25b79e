#pragma once

/// Classes that the library derives from a user's game.

#include <cstring>

#include "emp/games/definition.hpp"

namespace emp {

/// A game that is written for worst-case safety alone.
template <class G>
struct WithoutCosts : G {
  static constexpr bool lacks_costs = true;

  template <class T, class... Rest>
  EMP_HD T running_cost(int /*player*/, T /*t*/, const Rest&... /*rest*/) const {
    return 0;
  }
  template <class T, int N>
  EMP_HD T terminal_cost(int /*player*/, const Vec<T, N>& /*x*/) const {
    return 0;
  }
};

template <class G, class T = Plain<double>>
concept HasOnlyGaps = requires { G::states.items, G::controls.counts, G::constraints; } &&
                      !requires(const G game, T t, StateOf<G, T> x, ControlOf<G, T> u) {
                        game.running_cost(0, t, x, u);
                      } && !requires(const G game, StateOf<G, T> x) { game.terminal_cost(0, x); };

template <class G>
using Completed = std::conditional_t<HasOnlyGaps<G>, WithoutCosts<G>, G>;

/// G with some of its parameters as further states, which never change. So whatever takes a state
/// takes them too. They are the doubles at these byte offsets. Nothing is differentiated by them.
template <class G, int... Offsets>
struct Ranged : G {
  static constexpr int ranged = sizeof...(Offsets);
  static constexpr auto states = [] {
    Names<num_states<G> + ranged> all{};
    all.items.fill("");
    std::ranges::copy(G::states.items, all.items.begin());
    return all;
  }();

  template <class T>
  using State = Vec<T, num_states<G> + sizeof...(Offsets)>;

  template <class T>
  EMP_HD State<T> dynamics(T t, const State<T>& x, const ControlOf<G, T>& u) const {
    const StateOf<G, T> own = game_at(x).dynamics(t, own_part(x), u);
    State<T> rates;
    for (int i = 0; i < rates.size(); ++i) rates[i] = i < own.size() ? own[i] : T(0);
    return rates;
  }
  template <class T>
  EMP_HD T running_cost(int player, T t, const State<T>& x, const ControlOf<G, T>& u) const {
    return game_at(x).running_cost(player, t, own_part(x), u);
  }
  template <class T>
  EMP_HD T terminal_cost(int player, const State<T>& x) const {
    return game_at(x).terminal_cost(player, own_part(x));
  }
  template <class T>
    requires(num_constraints<G> > 0)
  EMP_HD auto gaps(int player, T t, const State<T>& x) const {
    return game_at(x).gaps(player, t, own_part(x));
  }
  template <class T>
    requires HasOwnConstraint<G>
  EMP_HD T constraint(int player, T t, const State<T>& x) const {
    return game_at(x).constraint(player, t, own_part(x));
  }
  template <class T>
    requires HasOwnPenalty<G>
  EMP_HD T penalty(int player, T t, const State<T>& x) const {
    return game_at(x).penalty(player, t, own_part(x));
  }
  template <class T>
    requires(num_features<G> > 0)
  EMP_HD auto features(int player, const State<T>& x) const {
    return game_at(x).features(player, own_part(x));
  }
  template <class Canvas, class... Rest>
    requires requires(G game, Canvas canvas, StateOf<G, double> x, Rest... rest) {
      game.draw(canvas, x, rest...);
    }
  void draw(Canvas& canvas, const State<double>& x, const Rest&... rest) const {
    game_at(x).draw(canvas, own_part(x), rest...);
  }

 private:
  template <class T>
  EMP_HD G game_at(const State<T>& x) const {
    G game = *this;
    int state = num_states<G>;
    const auto set = [&](int offset) {
      const double value = plain_value(x[state++]);
      memcpy(reinterpret_cast<char*>(&game) + offset, &value, sizeof value);
    };
    (set(Offsets), ...);
    return game;
  }

  template <class T>
  EMP_HD static StateOf<G, T> own_part(const State<T>& x) {
    StateOf<G, T> own;
    for (int i = 0; i < own.size(); ++i) own[i] = x[i];
    return own;
  }
};

}  // namespace emp
