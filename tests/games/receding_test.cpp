#include <ATen/TensorOperators.h>

#include "support/support.hpp"

namespace emp {
namespace {

TEST(Receding, FindsThatOnlyTheCartsDistanceMatters) {
  const auto game = test_game("carts", {"game.receding=true"});
  const Tensor far = to_tensor(std::vector{1000.0, 1.5, 1003.0, 2.5}, {1, 4});
  EXPECT_TRUE(is_close(Recentring(game->info(), at::kDouble)(far),
                       to_tensor(std::vector{1.5, 1.5, 4.5, 2.5}, {1, 4}), 1e-6));
}

TEST(Receding, ShiftsNothingInAGameWithAFixedPlace) {
  const auto game = test_game("case1", {"game.receding=true"});
  const Tensor states = random_states(game->info(), 5).values;
  EXPECT_TRUE(Recentring(game->info(), at::kDouble)(states).equal(states));
}

TEST(Receding, RefusesAGameThatDependsOnTheTime) {
  EXPECT_TRUE(mentions(error_of([] { test_game("lopsided", {"game.receding=true"}); }),
                       {"game.receding", "depend on t"}));
}

}  // namespace
}  // namespace emp
