#include <numbers>

#include <ATen/TensorOperators.h>

#include "sim/sweep.hpp"
#include "support/support.hpp"

namespace emp {
namespace {

/// Of a play of ẋ = u₁ + u₂ from x = 1, with the costs u² and x(1)².
Labels labels_of(double played_control, const NewtonGoal& goal, double period,
                 const Overrides& overrides) {
  const auto game = test_game("linear_quadratic", overrides);
  const FeedbackLaw law(
      [&](const States& at) { return at.values.new_full({at.size(), 2}, played_control); });
  const Trajectories played = simulate(*game, self_play(law), to_tensor(std::vector{1.0}, {1, 1}),
                                       TimeGrid::covering(1, period, period));
  const SweepOptions options{.newton = NewtonSweep(game->info(), goal, at::kDouble)};
  return sweep_backward(*game, played, period_outcomes(*game, played, options.derivatives()),
                        options);
}

/// The first player's costate at the start.
double slope_at_start(double played_control, const NewtonGoal& goal,
                      const Overrides& overrides = {}) {
  return labels_of(played_control, goal, 1e-3, overrides)
      .cost_to_go[0][0][jet::gradient]
      .item<double>();
}

TEST(NewtonSweep, GivesALinearQuadraticGamesEquilibriumWhateverWasPlayed) {
  for (const double played : {0.0, -3.0, 5.0}) {
    EXPECT_NEAR(slope_at_start(played, {EquilibriumKind::open_loop}), 2.0 / 3, 1e-9);
    EXPECT_NEAR(slope_at_start(played, {EquilibriumKind::feedback}), 2.0 / 4, 1e-3);
  }
}

TEST(NewtonSweep, KeepsControlsOnTheirBounds) {
  // Both can only push with -0.1, so x(1) = 0.8.
  EXPECT_NEAR(slope_at_start(-0.1, {}, {"game.controls.u=[-0.1, 0.1]"}), 1.6, 1e-9);
}

TEST(NewtonSweep, LabelsFastFeedbackWithTheBestControlForItsPeriod) {
  const auto expect_effects = [](const Labels& labels, double control, double slack) {
    // A gradient g gives the control -g / 2, and the effort's curvature is 2.
    const Tensor expected = to_tensor(std::vector{control, slack, 0.5}) * std::numbers::sqrt2;
    EXPECT_TRUE(is_close(labels.control_effects[0][0][0], expected, 1e-9));
  };
  // For the one period the best is -1/3, and for an instant -2/9.
  for (const double played : {0.0, 5.0})
    expect_effects(labels_of(played, {EquilibriumKind::feedback}, 1, {}), -1.0 / 3, 0);
  // Unbounded it would be -0.8. The label lies a quarter of the range past the bound.
  expect_effects(labels_of(-0.1, {}, 1, {"game.controls.u=[-0.1, 0.1]"}), -0.15, 0.65);
}

TEST(Penalty, ThatRisesInsideAViolationIsTheSameOutsideOfOne) {
  const auto game = test_game("lopsided");
  const States at = random_states(game->info(), 200);
  const auto penalties = [&](bool rises) {
    return outcomes(*game, at, at.values.new_zeros({at.size(), 3}), {1e-9}, Derivatives::none,
                    rises)
        .values.narrow(1, game->info().outcome_layout().penalty(0), 2)
        .sum(1);
  };
  EXPECT_TRUE(penalties(true).gt(penalties(false)).equal(gaps(*game, at).lt(0).any(1)));
}

}  // namespace
}  // namespace emp
