#include "learners/emp/self_play.hpp"

#include <ATen/TensorOperators.h>

#include "support/support.hpp"

namespace emp {
namespace {

class NetworkPlayerTest : public testing::TestWithParam<const char*> {};

TEST_P(NetworkPlayerTest, PlaysAsTheSimulatorDoesWithAnyNetworks) {
  const auto game = test_game(GetParam());
  const GameInfo& info = game->info();
  // More than one crew's share, and the first with the players alike.
  const Tensor starts = sample_box(info.starts, RandomStream(Purpose::checks), 37).to(at::kFloat);
  starts[0].copy_(to_tensor(info.starts.lower));
  const TimeGrid grid = TimeGrid::covering(info.horizon / 4, info.horizon / 40, info.horizon / 80);
  for (const NetworkSettings& settings :
       {NetworkSettings(),
        {.shape = {.width = 20, .depth = 1, .activation = Activation::sin},
         .backend = Backend::reference,
         .terminal = TerminalForm::loss}}) {
    const EmpNetworks networks =
        EmpNetworks::make(game, settings, RandomStream(Purpose::weights), at::kFloat);
    for (const bool evades : {false, true}) {
      const ControlSettings control{.safety_branch = evades};
      const Trajectories expected =
          simulate(*game, self_play(EmpPolicy(game, networks, control)), starts, grid);
      const Trajectories played = NetworkPlayer(*game, networks, control)(starts, grid).played;
      EXPECT_TRUE(is_close(played.times, expected.times, 1e-6));
      EXPECT_TRUE(is_close(played.states, expected.states, 1e-4));
      EXPECT_TRUE(is_close(played.controls, expected.controls, 1e-3));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Games, NetworkPlayerTest,
                         testing::Values("case1", "case3", "lopsided", "three_pulls", "hills"),
                         game_name);

}  // namespace
}  // namespace emp
