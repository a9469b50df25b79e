#include "emp/games/table.hpp"

#include "learners/value_network.hpp"
#include "support/support.hpp"

namespace emp {
namespace {

TEST(Table, PassesThroughItsPointsWithoutOvershootOrCorners) {
  const Table<4> table{4, {-1, 0, 0.5, 2}, {0, 1, 1.1, 3}};
  const auto at = [&](double x) { return table(Dual<double, 1>::variable(x, 0)); };
  for (int k = 0; k < table.size; ++k) {
    EXPECT_NEAR(at(table.first[k]).value, table.second[k], 1e-12);
    EXPECT_NEAR(at(table.first[k] - 1e-9).d[0], at(table.first[k] + 1e-9).d[0], 1e-6);
  }
  for (int i = -20; i < 30; ++i) EXPECT_LE(at(0.1 * i).value, at(0.1 * i + 0.1).value);
  EXPECT_EQ(at(7).value, 3);
}

TEST(Table, IsRefusedByItsKeyIfItsListsDoNotFit) {
  const auto refusal = [](const std::string& table) {
    return error_of([&] { test_game("hills", {"game.height=" + table}); });
  };
  EXPECT_TRUE(
      mentions(refusal("{at: [0, 0], values: [1, 2]}"), {"game.height.at", "must increase"}));
  EXPECT_TRUE(mentions(refusal("{at: [0, 1], values: [1]}"), {"game.height.values", "list of 2"}));
  EXPECT_TRUE(mentions(refusal("{at: [1, 2, 3, 4, 5, 6, 7, 8, 9]}"), {"2 to 8 numbers"}));
}

TEST(Path, MeasuresFromItsNearestPiece) {
  const Path<3> corner{3, {0, 10, 10}, {0, 0, 10}};
  const auto squared = [&](double x, double y) {
    return corner.squared_distance<Plain<double>>(x, y).value;
  };
  EXPECT_DOUBLE_EQ(squared(4, 1), 1);
  EXPECT_DOUBLE_EQ(squared(8, 5), 4);
  EXPECT_DOUBLE_EQ(squared(13, -4), 25);
}

TEST(Features, EnterTheNetworksGradientByTheChainRule) {
  const auto game = test_game("hills");
  const ValueNetwork network(game, {}, Backend::reference, {}, RandomStream(Purpose::weights),
                             at::kDouble);
  ASSERT_EQ(network.networks().front().shape().inputs, 4);
  const States at = random_states(game->info(), 20);
  const auto values = [&](const Tensor& x) {
    return network.jets({at.times, x}).select(2, jet::value);
  };
  EXPECT_TRUE(is_close(network.jets(at).slice(2, jet::gradient),
                       finite_differences(values, at.values), 1e-7));
}

}  // namespace
}  // namespace emp
