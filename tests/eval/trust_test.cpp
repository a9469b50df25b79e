// The checks that say how far a controller can be trusted.

#include <cmath>

#include <ATen/TensorOperators.h>

#include "eval/certificate.hpp"
#include "eval/nash.hpp"
#include "support/support.hpp"

namespace emp {
namespace {

/// Stands still in the linear-quadratic game, and believes that the wall is at `wall`.
class Idle final : public Policy {
 public:
  explicit Idle(double wall = 3) : wall_(wall) {}
  Tensor controls(const States& at) const override { return at.values.new_zeros({at.size(), 2}); }
  Prediction predict(const States& at) const override {
    const Tensor worst = (100 * (at.values.t() - wall_).sigmoid() - 50).expand({two_players, -1});
    return {worst * 0, worst};
  }

 private:
  double wall_;
};

TEST(Certificate, TheBoundMatchesKnownValues) {
  EXPECT_NEAR(clopper_pearson_bound(0, 600, 0.05), 1 - std::pow(0.05, 1.0 / 600), 1e-12);
  EXPECT_NEAR(clopper_pearson_bound(9, 10, 0.05), std::pow(0.95, 0.1), 1e-12);
  // scipy.stats.beta.ppf(0.95, k + 1, n - k)
  EXPECT_NEAR(clopper_pearson_bound(3, 5000, 0.05), 0.001549994279706198, 1e-10);
  EXPECT_NEAR(clopper_pearson_bound(4000, 10'000, 0.05), 0.40812890004251057, 1e-10);
  EXPECT_EQ(clopper_pearson_bound(0, 0, 0.05), 1);
}

TEST(Certificate, CalibrationCorrectsAnOptimisticA) {
  const auto game = test_game("linear_quadratic", {"game.starts.x=[0, 4]"});
  const EvaluationSettings settings{.controller = network_alone, .certify = 2000};
  const Json result = certify({*game, Idle(3.2), settings}, std::nullopt);
  EXPECT_LT(result["threshold"], 100 / (1 + std::exp(0.2)) - 50);
  EXPECT_EQ(result["collisions"], 0);
  EXPECT_EQ(result["false_safe_rate"], 0);
  EXPECT_NEAR(result["accepted_share"], 0.71, 0.04);
  EXPECT_EQ(result["bound"], clopper_pearson_bound(0, result["accepted"], 0.05));
}

/// In the linear-quadratic game from x = 1, with T = 1.
Tensor gains(const std::function<Tensor(const Tensor&)>& gain_by_time_left, bool reacts) {
  const auto game = test_game("linear_quadratic");
  const FeedbackLaw law([&](const States& at) {
    return (-at.values * gain_by_time_left(1 - at.times).unsqueeze(1)).repeat({1, 2});
  });
  const Trajectories played = simulate(*game, self_play(law), to_tensor(std::vector{1.0}, {1, 1}),
                                       TimeGrid::covering(1, 0.01, 0.01));
  return best_response_gains(*game, played, reacts ? &law : nullptr);
}

TEST(NashCheck, EachEquilibriumScoresZeroInItsOwnSenseOnly) {
  const auto open_loop = [](const Tensor& left) { return 1 / (1 + 2 * left); };
  const auto feedback = [](const Tensor& left) { return 1 / (1 + 3 * left); };
  EXPECT_LT(gains(open_loop, false).max().item<double>(), 1e-4);
  EXPECT_GT(gains(open_loop, true).min().item<double>(), 0.01);
  EXPECT_LT(gains(feedback, true).max().item<double>(), 1e-4);
  EXPECT_GT(gains(feedback, false).min().item<double>(), 0.01);
}

TEST(NashCheck, FindsTheClosedFormGainAgainstAnIdleOpponent) {
  // Standing still costs 1. Alone, the best is u = -1/2, which costs 1/2.
  EXPECT_TRUE(is_close(gains([](const Tensor& left) { return left * 0; }, false),
                       to_tensor(std::vector{0.5, 0.5}, {2, 1}), 1e-6));
}

TEST(NashCheck, DescendsFromControlsThatRoundingPutsOutsideTheirBounds) {
  const auto game = test_game("linear_quadratic", {"game.controls.u=[-0.1, 0.1]"});
  // Each should push with -0.1 throughout, and does so only for the first half.
  const FeedbackLaw law([](const States& at) {
    return (at.times < 0.5).to(at::kDouble).unsqueeze(1).repeat({1, 2}) * -0.101;
  });
  const Trajectories played = simulate(*game, self_play(law), to_tensor(std::vector{1.0}, {1, 1}),
                                       TimeGrid::covering(1, 0.1, 0.1));
  EXPECT_GT(best_response_gains(*game, played, nullptr).min().item<double>(), 0.09);
}

TEST(Noise, ItsSpreadDoesNotDependOnTheControlPeriodAndStraysAreCounted) {
  const auto game = test_game("linear_quadratic", {"game.domain.x=[-0.1, 0.1]"});
  const Tensor starts = to_tensor(std::vector(4000, 0.0), {-1, 1});
  for (const double period : {0.1, 0.01}) {
    const EvaluationSettings settings{.control_period = period};
    const Record record =
        Evaluator{*game, Idle(), settings}.play(network_alone, starts, {.noise = 0.5}, true);
    // Twenty disturbances of 0.5, each held for 0.05 s.
    EXPECT_NEAR(record.played.states[-1].std().item<double>(), 0.5 * 0.05 * std::sqrt(20), 0.004);
    EXPECT_TRUE(record.states_outside.equal((record.played.states.abs() > 0.1).sum(2).sum(0)));
  }
}

}  // namespace
}  // namespace emp
