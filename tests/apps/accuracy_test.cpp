// Holds the paper's three cases to the README's table, with the shipped configs as they are.

#include "apps/apps.hpp"

namespace emp {
namespace {

/// A little beyond the worst of five seeds, since rounding differs between machines and training
/// amplifies it.
struct Promise {
  const char* config;
  int collisions;
  double cost_ratio;
  double value_error;
};

class Accuracy : public Apps, public testing::WithParamInterface<Promise> {};

TEST_P(Accuracy, IsAsTheReadmeSays) {
  const Promise& promise = GetParam();
  const Result result = run(fmt::format("emp_train --config {} --out a", promise.config));
  ASSERT_EQ(result.status, 0) << result.out << result.err;
  const auto figures = metrics("a");
  const auto& alone = figures["controllers"]["network"];
  EXPECT_EQ(figures["verdict"]["status"], "ok") << result.out;
  EXPECT_EQ(alone["starts"], 600);
  EXPECT_LE(alone["collisions"], promise.collisions);
  EXPECT_LE(alone["cost_ratio"], promise.cost_ratio);
  EXPECT_LE(figures["value_mae"], promise.value_error);
  EXPECT_EQ(figures["controllers"]["lookahead"]["collisions"], 0);
}

INSTANTIATE_TEST_SUITE_P(Cases, Accuracy,
                         testing::Values(Promise{"case1", 5, 1.04, 0.75},
                                         Promise{"case2", 1, 1.01, 0.07},
                                         Promise{"case3", 2, 1.015, 0.6}),
                         [](const auto& named) { return std::string(named.param.config); });

}  // namespace
}  // namespace emp
