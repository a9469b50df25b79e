#pragma once

/// Data that a game reads from its config. Both kinds are plain data with a fixed capacity.
///
///     Table<> curvature;  // curvature: {at: [0, 20, 40], values: [0, 0.02, 0]}
///     Path<> lane;        // lane: {x: [0, 10, 10], y: [0, 0, 10]}
///     void parameters(auto& bind) { bind("curvature", curvature); bind("lane", lane); }

#include "emp/core/dual.hpp"

namespace emp {

/// A function of one number, through given points.
template <int Capacity = 32>
struct Table {
  static constexpr const char* first_key = "at";
  static constexpr const char* second_key = "values";
  static constexpr bool must_increase = true;

  int size = 0;
  double first[Capacity]{};
  double second[Capacity]{};

  /// By cubics that never overshoot the points (Fritsch and Butland, 1984), and constant past the
  /// ends. Its slope is continuous, as the solvers need.
  template <class T>
  EMP_HD T operator()(const T& at) const {
    if (!(at > first[0])) return second[0];
    if (at >= first[size - 1]) return second[size - 1];
    int k = 0;
    while (at > first[k + 1]) ++k;
    const double length = first[k + 1] - first[k];
    const T s = (at - first[k]) / length;
    return second[k] + s * s * (3 - 2 * s) * (second[k + 1] - second[k]) +
           length * s * (1 - s) * ((1 - s) * slope(k) - s * slope(k + 1));
  }

  EMP_HD double slope(int k) const {
    if (k == 0 || k == size - 1) return 0;
    const double left = (second[k] - second[k - 1]) / (first[k] - first[k - 1]);
    const double right = (second[k + 1] - second[k]) / (first[k + 1] - first[k]);
    return left * right > 0 ? 2 * left * right / (left + right) : 0;
  }
};

/// Straight pieces through given points of the plane.
template <int Capacity = 32>
struct Path {
  static constexpr const char* first_key = "x";
  static constexpr const char* second_key = "y";
  static constexpr bool must_increase = false;

  int size = 0;
  double first[Capacity]{};
  double second[Capacity]{};

  /// From the nearest point of the path.
  template <class T>
  EMP_HD T squared_distance(const T& x, const T& y) const {
    int nearest = 0;
    double least = 0;
    for (int k = 0; k + 1 < size; ++k) {  // Without derivatives, which only one piece needs.
      const double here = to_piece<Plain<double>>(k, plain_value(x), plain_value(y)).value;
      if (k > 0 && here >= least) continue;
      least = here;
      nearest = k;
    }
    return to_piece(nearest, x, y);
  }

  template <class T>
  EMP_HD T to_piece(int k, const T& x, const T& y) const {
    const double dx = first[k + 1] - first[k];
    const double dy = second[k + 1] - second[k];
    const T along = ((x - first[k]) * dx + (y - second[k]) * dy) / (dx * dx + dy * dy + 1e-30);
    const T share = min(max(along, T(0)), T(1));
    return square(x - first[k] - share * dx) + square(y - second[k] - share * dy);
  }
};

}  // namespace emp
