#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include "emp/core/portable.hpp"

namespace emp {

/// A fixed-size vector that works in device code and unpacks: `const auto& [d, v] = x;`.
template <class T, int N>
struct Vec {
  T items[N > 0 ? N : 1];

  /// Leaves the items unset, like a built-in array. `Vec{}` is zero.
  Vec() = default;

  /// Converts each item, so that states and constants can be mixed: `return {v, -gravity};`.
  template <class... Items>
    requires(N > 0 && sizeof...(Items) == N && (std::is_convertible_v<Items, T> && ...))
  EMP_HD constexpr Vec(const Items&... values) : items{static_cast<T>(values)...} {}

  EMP_HD static constexpr int size() { return N; }
  EMP_HD constexpr T& operator[](int i) { return items[i]; }
  EMP_HD constexpr const T& operator[](int i) const { return items[i]; }

  template <std::size_t I>
  EMP_HD constexpr T& get() {
    return items[I];
  }
  template <std::size_t I>
  EMP_HD constexpr const T& get() const {
    return items[I];
  }
};

/// Part number `index` of a vector made of equal parts: `const auto& [d, v] = part<2>(x, player);`.
template <int Size, class T, int N>
EMP_HD Vec<T, Size> part(const Vec<T, N>& whole, int index) {
  static_assert(N % Size == 0, "the parts must be of equal size");
  Vec<T, Size> result;
  for (int i = 0; i < Size; ++i) result[i] = whole[index * Size + i];
  return result;
}

template <int Size, class T, int N>
EMP_HD void set_part(Vec<T, N>& whole, int index, const Vec<T, Size>& values) {
  for (int i = 0; i < Size; ++i) whole[index * Size + i] = values[i];
}

}  // namespace emp

template <class T, int N>
struct std::tuple_size<emp::Vec<T, N>> : std::integral_constant<std::size_t, N> {};

template <std::size_t I, class T, int N>
struct std::tuple_element<I, emp::Vec<T, N>> {
  using type = T;
};
