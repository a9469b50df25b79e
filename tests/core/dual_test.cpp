#include "emp/core/dual.hpp"

#include <gtest/gtest.h>

namespace emp {
namespace {

/// Uses every operation once.
template <class T>
T everything(const T& x, const T& y) {
  T sum = sin(x * y) + cos(x) / tan(y) - exp(-x) * log(y) + 2 / sqrt(x) + pow(y, 2.5) / 3;
  sum *= tanh(x - 1) + atan(2 - y) + atan2(y, x) + sigmoid(3 * x - y);
  sum /= 1 + norm(x, y);
  sum -= abs(x - y) * max(x, y) + min(x, 0.9);
  return sum;
}

TEST(Dual, DerivativesMatchFiniteDifferences) {
  using D = SecondOrder<double, 2>;
  const auto at = [](double x, double y) {
    return everything(D::variable(x, 0), D::variable(y, 1));
  };
  constexpr double h = 1e-6;
  for (const auto& [x, y] : {std::pair{0.7, 1.3}, {1.4, 0.6}}) {
    const D here = at(x, y);
    const Vec<D, 2> ahead{at(x + h, y), at(x, y + h)};
    const Vec<D, 2> behind{at(x - h, y), at(x, y - h)};
    for (int i = 0; i < 2; ++i) {
      EXPECT_NEAR(here.d[i].value, (ahead[i].value.value - behind[i].value.value) / (2 * h), 1e-7);
      EXPECT_NEAR(here.value.d[i], here.d[i].value, 1e-12);
      for (int j = 0; j < 2; ++j)
        EXPECT_NEAR(here.d[i].d[j], (ahead[i].value.d[j] - behind[i].value.d[j]) / (2 * h), 1e-7);
    }
  }
}

TEST(Dual, NormAndSigmoidStayFiniteAtTheirExtremes) {
  using D = Dual<float, 1>;
  EXPECT_EQ(norm(D::variable(0, 0), D(0)).d[0], 0);
  EXPECT_EQ(sigmoid(D::variable(-1e4, 0)).d[0], 0);
  EXPECT_EQ(sigmoid(D::variable(1e4, 0)).value, 1);
}

}  // namespace
}  // namespace emp
