#pragma once

/// A game is one class. Player i chooses its controls to minimise
///
///     ∫ running_cost(i, t, x, u) dt + terminal_cost(i, x(T)),   where   ẋ = dynamics(t, x, u),
///
/// while every entry of gaps(i, t, x) stays positive. x and u hold all players' entries.
///
///     #include "emp/game.hpp"
///     using namespace emp;
///
///     struct Lanes {  // Two players on a line want the same place, and must stay 1 apart.
///       static constexpr auto states = names("x_1", "x_2");
///       static constexpr auto controls = per_player(names("u_1"), names("u_2"));
///       static constexpr auto constraints = names("spacing");
///
///       template <class T>
///       EMP_HD Vec<T, 2> dynamics(T, const Vec<T, 2>&, const Vec<T, 2>& u) const { return u; }
///       template <class T>
///       EMP_HD T running_cost(int i, T, const Vec<T, 2>&, const Vec<T, 2>& u) const {
///         return square(u[i]);
///       }
///       template <class T>
///       EMP_HD T terminal_cost(int i, const Vec<T, 2>& x) const { return square(x[i]); }
///       template <class T>
///       EMP_HD Vec<T, 1> gaps(int, T, const Vec<T, 2>& x) const { return {x[1] - x[0] - 1}; }
///     };
///     EMP_REGISTER_GAME(Lanes, "lanes");
///
/// A config then names it with `game: {name: lanes, source: lanes.cpp}`. T is a dual number, so the
/// usual mistake is `std::sin(x)`: write `sin(x)`. `docs/games.md` lists the optional members, and
/// `docs/zero_sum.md` those of a game with a free final time.

#include "emp/games/register.hpp"
#include "emp/games/zero_sum/register.hpp"
