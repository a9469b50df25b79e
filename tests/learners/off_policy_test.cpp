#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>

#include "learners/saldg/settings.hpp"
#include "learners/sampling.hpp"
#include "support/support.hpp"

namespace emp {
namespace {

/// Each player moves its own coordinate twice, pays a² each time, and pays x² at the end. With k
/// moves left the best action is -x / (1 + k). A position is the moves left, and both coordinates.
class TwoMoves final : public Environment {
 public:
  ActionSets action_sets() const override { return {}; }
  int64_t observation_size() const override { return 3; }
  Tensor starts(int64_t count, const Tensor& step) const override {
    return starts_.draw(count, step);
  }
  Tensor observe(const Tensor& positions) const override { return positions; }

  Move move(const Tensor& positions, const Tensor& actions) const override {
    const Tensor left = positions.slice(1, 0, 1) - 1;
    const Tensor x = positions.slice(1, 1) + actions;
    return {at::cat({left, x}, 1), -actions.square() - (left == 0) * x.square(),
            left.flatten() == 0};
  }

 private:
  BoxSampler starts_{{{2, -1, -1}, {2, 1, 1}}, RandomStream(Purpose::rollouts), at::kFloat};
};

class OffPolicy : public testing::TestWithParam<const char*> {};

TEST_P(OffPolicy, LearnsAKnownOptimum) {
  const std::string method = GetParam();
  OffPolicySettings settings =
      zero_sum::ReinforcementSettings::defaults(method == "td3", false).learner;
  settings.common.shape = {.width = 32, .depth = 2};
  settings.common.schedule = {.steps = 2500, .learning_rate = 1e-2};
  settings.central_critics = method == "maddpg";
  settings.discount = 1;
  settings.buffer = 5000;  // So that it wraps.

  const TwoMoves environment;
  const ActorCritic learner(environment, settings, RandomStream(Purpose::weights), at::kFloat);
  Checkpoint none;
  Trainer trainer(settings.common.loop, at::kFloat, settings.common.schedule.steps, none);
  learner.train(environment, 0, trainer);

  const Tensor x = 0.6 * random_tensor({50, 2}).to(at::kFloat);
  for (const int left : {1, 2})
    EXPECT_TRUE(is_close(learner.actors()(at::cat({x.new_full({50, 1}, left), x}, 1)),
                         -x / (1 + left), 0.03))
        << left;
}

INSTANTIATE_TEST_SUITE_P(Methods, OffPolicy, testing::Values("ddpg", "td3", "maddpg"), game_name);

TEST(Actor, HasTheDerivativesOfItsActions) {
  const Tensor inputs = random_tensor({9, 3});
  for (const ControlSet set : {ControlSet::box, ControlSet::sphere, ControlSet::ball}) {
    const Actor actor(set, MultiMlp(2, {.inputs = 3}, Backend::fused,
                                    RandomStream(Purpose::weights), at::kDouble));
    EXPECT_TRUE(is_close(actor.jets(inputs).slice(2, 1), finite_differences(actor, inputs), 1e-6));
  }
}

}  // namespace
}  // namespace emp
