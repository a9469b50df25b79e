#pragma once

#include <cmath>
#include <type_traits>

#include "emp/core/vec.hpp"

namespace emp {

template <class T>
EMP_HD T square(const T& x) {
  return x * x;
}

/// The logistic function. Its tails are cut where they would lead to slow subnormal numbers.
template <class T>
  requires std::is_floating_point_v<T>
EMP_HD T sigmoid(T x) {
  if (x < T(-40)) return 0;
  if (x > T(40)) return 1;
  return 1 / (1 + std::exp(-x));
}

/// A number with its derivatives along N directions (forward-mode differentiation).
///
///     const auto x = Dual<double, 1>::variable(3.0, 0);
///     (x * sin(x)).d[0];  // sin 3 + 3 cos 3
///
/// Nest it for second derivatives. With N = 0 it is a plain number that keeps its precision when it
/// meets a `double`. Call functions unqualified: `std::sin` does not know this type.
template <class S, int N>
struct Dual {
  Vec<S, N> d;  // First, so that a copy loads the same vectors that the arithmetic stored.
  S value;

  Dual() = default;

  template <class Number>
    requires std::is_arithmetic_v<Number>
  EMP_HD Dual(Number constant) : d{}, value(static_cast<S>(constant)) {}

  /// The variable whose derivatives land in slot `direction`, at every level of nesting.
  template <class Number>
  EMP_HD static Dual variable(Number at, int direction) {
    Dual x(at);
    if constexpr (!std::is_arithmetic_v<S>) x.value = S::variable(at, direction);
    if (direction < N) x.d[direction] = S(1);
    return x;
  }

  EMP_HD friend Dual operator+(const Dual& a, const Dual& b) {
    Dual sum;
    sum.value = a.value + b.value;
    for (int i = 0; i < N; ++i) sum.d[i] = a.d[i] + b.d[i];
    return sum;
  }
  EMP_HD friend Dual operator-(const Dual& a, const Dual& b) {
    Dual difference;
    difference.value = a.value - b.value;
    for (int i = 0; i < N; ++i) difference.d[i] = a.d[i] - b.d[i];
    return difference;
  }
  EMP_HD friend Dual operator*(const Dual& a, const Dual& b) {
    return chain(a.value * b.value, a, b.value, b, a.value);
  }
  EMP_HD friend Dual operator/(const Dual& a, const Dual& b) {
    const S ratio = a.value / b.value;
    return chain(ratio, a, 1 / b.value, b, -ratio / b.value);
  }

  EMP_HD friend Dual operator+(Dual a, double b) {
    a.value = a.value + constant(b);
    return a;
  }
  EMP_HD friend Dual operator*(const Dual& a, double b) {
    return chain(a.value * constant(b), a, constant(b));
  }
  EMP_HD friend Dual operator-(const Dual& a) { return a * -1.0; }
  EMP_HD friend Dual operator+(double a, const Dual& b) { return b + a; }
  EMP_HD friend Dual operator-(const Dual& a, double b) { return a + -b; }
  EMP_HD friend Dual operator-(double a, const Dual& b) { return -b + a; }
  EMP_HD friend Dual operator*(double a, const Dual& b) { return b * a; }
  EMP_HD friend Dual operator/(const Dual& a, double b) { return a * (1 / b); }

  EMP_HD friend Dual& operator+=(Dual& a, const Dual& b) {
    a.value += b.value;
    for (int i = 0; i < N; ++i) a.d[i] += b.d[i];
    return a;
  }
  EMP_HD friend Dual& operator-=(Dual& a, const Dual& b) { return a = a - b; }
  EMP_HD friend Dual& operator*=(Dual& a, const Dual& b) { return a = a * b; }
  EMP_HD friend Dual& operator/=(Dual& a, const Dual& b) { return a = a / b; }

  EMP_HD friend bool operator<(const Dual& a, const Dual& b) { return a.value < b.value; }
  EMP_HD friend bool operator>(const Dual& a, const Dual& b) { return a.value > b.value; }
  EMP_HD friend bool operator<=(const Dual& a, const Dual& b) { return a.value <= b.value; }
  EMP_HD friend bool operator>=(const Dual& a, const Dual& b) { return a.value >= b.value; }

  EMP_HD friend Dual abs(const Dual& x) { return x.value < 0 ? -x : x; }
  EMP_HD friend Dual max(const Dual& a, const Dual& b) { return a > b ? a : b; }
  EMP_HD friend Dual min(const Dual& a, const Dual& b) { return a < b ? a : b; }

  EMP_HD friend Dual sqrt(const Dual& x) {
    using std::sqrt;
    const S root = sqrt(x.value);
    return chain(root, x, 1 / (2 * root));
  }
  EMP_HD friend Dual pow(const Dual& x, double power) {
    using std::pow;
    return chain(pow(x.value, constant(power)), x,
                 constant(power) * pow(x.value, constant(power - 1)));
  }
  EMP_HD friend Dual exp(const Dual& x) {
    using std::exp;
    const S y = exp(x.value);
    return chain(y, x, y);
  }
  EMP_HD friend Dual log(const Dual& x) {
    using std::log;
    return chain(log(x.value), x, 1 / x.value);
  }
  EMP_HD friend Dual sin(const Dual& x) {
    using std::cos, std::sin;
    return chain(sin(x.value), x, cos(x.value));
  }
  EMP_HD friend Dual cos(const Dual& x) {
    using std::cos, std::sin;
    return chain(cos(x.value), x, -sin(x.value));
  }
  EMP_HD friend Dual tan(const Dual& x) {
    using std::tan;
    const S y = tan(x.value);
    return chain(y, x, 1 + y * y);
  }
  EMP_HD friend Dual tanh(const Dual& x) {
    using std::tanh;
    const S y = tanh(x.value);
    return chain(y, x, 1 - y * y);
  }
  EMP_HD friend Dual atan(const Dual& x) {
    using std::atan;
    return chain(atan(x.value), x, 1 / (1 + x.value * x.value));
  }
  EMP_HD friend Dual atan2(const Dual& y, const Dual& x) {
    using std::atan2;
    const S squared = x.value * x.value + y.value * y.value;
    return chain(atan2(y.value, x.value), y, x.value / squared, x, -y.value / squared);
  }
  EMP_HD friend Dual sigmoid(const Dual& x) {
    using emp::sigmoid;
    const S y = sigmoid(x.value);
    return chain(y, x, y * (1 - y));
  }

 private:
  /// A constant in the form that is cheapest to combine with S.
  EMP_HD static auto constant(double number) {
    return static_cast<std::conditional_t<std::is_arithmetic_v<S>, S, double>>(number);
  }

  /// The chain rule: f(x), given f's value and slope.
  template <class Slope>
  EMP_HD static Dual chain(const S& value, const Dual& x, const Slope& slope) {
    Dual y;
    y.value = value;
    for (int i = 0; i < N; ++i) y.d[i] = x.d[i] * slope;
    return y;
  }
  EMP_HD static Dual chain(const S& value, const Dual& a, const S& slope_a, const Dual& b,
                           const S& slope_b) {
    Dual y;
    y.value = value;
    for (int i = 0; i < N; ++i) y.d[i] = a.d[i] * slope_a + b.d[i] * slope_b;
    return y;
  }
};

template <class T>
using Plain = Dual<T, 0>;

template <class T, int N>
using SecondOrder = Dual<Dual<T, N>, N>;

/// The number itself, under any nesting of derivatives.
template <class T>
EMP_HD double plain_value(const T& x) {
  if constexpr (std::is_arithmetic_v<T>) {
    return x;
  } else {
    return plain_value(x.value);
  }
}

/// Euclidean length, guarded so that its derivative is finite at zero.
template <class T, class... Rest>
EMP_HD T norm(const T& first, const Rest&... rest) {
  using std::sqrt;
  return sqrt((square(first) + ... + square(rest)) + 1e-12);
}

/// N numbers as constants of the dual type D.
template <class D, int N, class T>
EMP_HD Vec<D, N> as_constants(const T* numbers) {
  Vec<D, N> result;
  for (int i = 0; i < N; ++i) result[i] = D(numbers[i]);
  return result;
}

/// N numbers as the variables of directions `first`, `first + 1`, ... Those past D's last direction
/// are constants.
template <class D, int N, class T>
EMP_HD Vec<D, N> as_variables(const T* numbers, int first = 0) {
  Vec<D, N> result;
  for (int i = 0; i < N; ++i) result[i] = D::variable(numbers[i], first + i);
  return result;
}

}  // namespace emp
