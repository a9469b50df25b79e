#include <csignal>

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <fmt/format.h>

#include "learners/saldg/curve.hpp"
#include "learners/saldg/solve_each.hpp"
#include "solvers/free_time/guess.hpp"
#include "support/closed_forms.hpp"

namespace emp::zero_sum {
namespace {

constexpr const char* lake = "lady_in_the_lake";

testing::AssertionResult solves(const std::string& name, const Overrides& overrides,
                                double tolerance) {
  const Experiment experiment = test_experiment(name, overrides);
  const GameInfo& info = experiment.game->info();
  return matches(info, solve(experiment).paths[0], closed_form(name, info.start), tolerance);
}

TEST(Curve, HasTheDerivativesOfItsPointsAndRates) {
  constexpr int64_t width = 5;
  const Tensor start = random_tensor(3);
  const Tensor times = (random_tensor(7, 1) + 1) / 2;
  const Tensor parameters = random_tensor(Curve::outer_size(3, width) + 4 * width, 2);
  const Tensor by_points = random_tensor({7, 4, 6}, 3);
  const Tensor by_rates = random_tensor({7, 4, 6}, 4);
  const Curve curve(parameters, start, width, times);
  const auto points_at = [&](const Tensor& shift) {
    return Curve(parameters, start, width, times + shift).points();
  };
  EXPECT_TRUE(
      is_close(curve.rates(), finite_differences(points_at, times.new_zeros(1)).squeeze(2), 1e-8));

  const auto rows = [&](const Tensor& values) {
    const Curve moved(values, start, width, times);
    return (by_points * moved.points().unsqueeze(1) + by_rates * moved.rates().unsqueeze(1)).sum(2);
  };
  EXPECT_TRUE(is_close(at::cat({curve.by_outer(by_points, by_rates), times.new_zeros({7, 4, 1}),
                                curve.by_hidden(by_points, by_rates)},
                               2),
                       finite_differences(rows, parameters), 1e-8));
}

TEST(Saldg, SolvesThePapersStartOnEverySeed) {
  for (int seed = 0; seed < 20; ++seed)
    EXPECT_TRUE(solves(lake, {fmt::format("seed={}", seed)}, 1e-6)) << seed;
}

TEST(Saldg, SolvesRandomFeasibleStartsAtEverySpeed) {
  for (const double speed : {0.2, 0.25, 0.3, 0.4, 0.5}) {
    const Experiment experiment =
        test_experiment(lake, {fmt::format("game.speed={}", speed), "sample=20",
                               fmt::format("seed={:.0f}", 100 * speed)});
    const Tensor starts = experiment.starts();
    for (int64_t i = 0; const Path& path : solve(experiment).paths) {
      const double* start = rows_of<const double>(starts)[i++];
      EXPECT_TRUE(matches(experiment.game->info(), path,
                          closed_form(lake, {start, start + 2}, speed), 1e-6))
          << speed << ": " << start[0] << ", " << start[1];
    }
  }
}

TEST(Saldg, SolvesTheOtherGames) {
  for (const std::string name : {"isotropic_rocket", "guarding_a_line", "tug"}) {
    for (int seed = 0; seed < 3; ++seed)
      EXPECT_TRUE(solves(name, {fmt::format("seed={}", seed)}, 1e-6)) << name;
  }
}

TEST(Saldg, SolvesTheRocketWhereTheNearestCaptureMisleads) {
  const Experiment experiment = test_experiment("isotropic_rocket");
  const Game& game = *experiment.game;
  // The pursuer barely gains at first, overshoots, and just misses from close by.
  for (const std::vector<double>& start : std::vector<std::vector<double>>{
           {0, 1.3, 1.2, 0.512}, {-0.49, -0.1, 0.81, 0.91}, {0.34, -0.05, -0.36, -1.48}}) {
    const ClosedForm exact = closed_form("isotropic_rocket", start);
    Checkpoint none;
    EXPECT_TRUE(matches(game.info(),
                        experiment.learning.learn({game, stack_points({start})}, none).paths[0],
                        exact, 1e-6))
        << start[0];
    EXPECT_TRUE(matches(game.info(), solve_bvp(game, {}, to_tensor(start)), exact, 1e-6))
        << start[0];
  }
}

TEST(Saldg, TheRocketRefusesJustTheStartsWhoseExtremalIsCaughtOnTheWay) {
  const auto game = test_experiment("isotropic_rocket").game;
  const Box near_misses{{-0.9, 0.5, -1.4, 0.5}, {-0.4, 0.9, -0.6, 1.4}};
  int refused = 0;
  for (int i = 0; i < 200; ++i) {
    const std::vector<double> start = near_misses.sample(RandomStream(Purpose::checks), i);
    const ClosedForm exact = closed_form("isotropic_rocket", start);
    bool is_caught = false;
    for (int k = 0; k < 1000; ++k) {
      const std::vector<double> state = exact.state(exact.final_time * k / 1000);
      is_caught = is_caught || std::hypot(state[0], state[1]) < 0.3;
    }
    EXPECT_EQ(static_cast<bool>(mentions(game->start_fault(start), {"swerve"})), is_caught) << i;
    refused += is_caught ? 1 : 0;
  }
  EXPECT_GT(refused, 10);
  EXPECT_LT(refused, 190);
}

TEST(Saldg, ASignalWaitsForOneStartAndLosesNone) {
  const auto file = scratch_folder() / "solve_each.pt";
  std::vector<int64_t> solved;
  const auto attempt = [&](int64_t signalled_at) {
    const Hooks hooks{
        .is_cancelled = [&] { return !solved.empty() && solved.back() == signalled_at; }};
    const ScopedHooks listening(hooks);
    Checkpoint checkpoint(file, "seed: 0", 1e9);
    const auto solve_one = [&](int64_t i) {
      solved.push_back(i);

      return Path{.status = PathStatus::diverged, .payoff = static_cast<double>(i), .attempts = 1};
    };
    // For any device but the CPU the starts are solved in order.
    return solve_each(100, solve_one, at::kMeta, checkpoint, "paths");
  };
  EXPECT_THROW(attempt(70), Cancelled);
  EXPECT_EQ(solved.size(), 71);
  const std::vector<Path> paths = attempt(-1);
  EXPECT_EQ(solved.size(), 100);
  for (int i = 0; i < 100; ++i) EXPECT_EQ(paths.at(i).payoff, i);
}

TEST(Saldg, KeepsThePapersChoicesAsSettings) {
  EXPECT_TRUE(solves(lake, {"saldg.payoff=surrogate"}, 1e-6));
  EXPECT_TRUE(solves(lake, {"saldg.horizon=4"}, 1e-6));
  EXPECT_EQ(solve(test_experiment(lake, {"saldg={horizon: 2, attempts: 2}"})).paths[0].status,
            PathStatus::diverged);
}

// With a fixed horizon, Adam runs past it from the longer guesses.
TEST(Saldg, ThePaperProfileTriesAGuessOfHalfTheFirstOnesTime) {
  const Experiment experiment = test_experiment(lake, {});
  const Game& game = *experiment.game;
  const Tensor start = embed(game.info(), stack_points({game.info().start}))[0];
  std::vector<double> times;
  times.reserve(SaldgSettings::paper().attempts);
  for (int attempt = 0; attempt < SaldgSettings::paper().attempts; ++attempt)
    times.push_back(make_guess(game, start, false, attempt).final_time);
  EXPECT_LE(std::ranges::min(times), times.front() / 2);
}

TEST(Saldg, LearnedControlsAreRefittedToAThousandth) {
  EXPECT_TRUE(solves(lake, {"saldg.controls=learned"}, 1e-3));
}

TEST(Saldg, ThePaperProfileConverges) { EXPECT_TRUE(solves(lake, {"profile=paper"}, 0.05)); }

TEST(Saldg, AGameWithoutAnEquilibriumFails) {
  // The maximiser is stronger, so play never ends.
  const Overrides hopeless{"game.price=0", "game.controls.a=[-0.5, 0.5]", "saldg.attempts=3"};
  const Experiment experiment = test_experiment("tug", hopeless);
  const Path path = solve(experiment).paths[0];
  EXPECT_FALSE(path.has_converged());
  EXPECT_EQ(path.attempts, 3);
  EXPECT_FALSE(score_path(*experiment.game, path, {}).contains("payoff"));
  EXPECT_FALSE(solve_bvp(*experiment.game, {}, experiment.starts()[0]).has_converged());
}

TEST(Saldg, ItsFeedbackPolicyHoldsTheValueFromFreshStarts) {
  const Experiment experiment = test_experiment(
      "guarding_a_line",
      {"sample=40", "saldg={feedback_steps: 1000, feedback_batch: 256}", "evaluation.starts=30"});
  Checkpoint none;
  const Learned learned =
      experiment.learning.learn({*experiment.game, experiment.starts(), true}, none);
  const Json score = score_feedback(*experiment.game, learned.feedback, experiment.evaluation, {});
  EXPECT_LT(score["control_mae"]["heading_1"], 0.02);
  EXPECT_LT(score["losses"]["player_2_against_exact"]["p95"], 0.01);
  EXPECT_LT(score["losses"]["player_2_against_deviating"]["mean"], 0);
}

TEST(Rewards, TheControlBasedOnesAddUpToTheSurrogatePayoff) {
  const auto game = test_experiment(lake).game;
  const Tensor start = embed(game->info(), to_tensor(game->info().start, {1, 2}));
  const Strategy exact =
      follow_value(*game, [&](const Tensor& at) { return exact_values(*game, at); });
  const Plays plays = play(*game, {exact, exact}, start, {});
  const Tensor positions = plays.positions.squeeze(1);
  const Tensor rewards = empty_as(start, {positions.size(0) - 1, two_players});
  const auto total = [&](bool is_heuristic, double discount) {
    game->run({rewards.size(0)}, Rewards{rows_of<const double>(positions),
                                         rows_of<const double>(plays.controls.squeeze(1)),
                                         rows_of<const double>(positions.slice(0, 1)), 10,
                                         is_heuristic, 0.5, rows_of<double>(rewards)});
    double sum = 0;
    for (int64_t k = rewards.size(0) - 1; k >= 0; --k)
      sum = rewards[k][1].item<double>() + discount * sum;
    return sum;
  };
  EXPECT_NEAR(total(false, 1),
              std::cos(game->info().start[1]) - std::cos(plays.payoffs.item<double>()), 1e-8);

  // The swimmer's heuristic reward, written out again, along the closed form's path.
  constexpr double discount = 0.995;
  const ClosedForm path = closed_form(lake, game->info().start);
  const double period = Timing().period;
  const int periods = count_pieces(path.final_time, period);
  double expected = std::pow(discount, periods - 1) * 10 * path.payoff;
  for (int k = 0; k < periods; ++k) {
    const double end = std::min((k + 1) * period, path.final_time);
    const std::vector<double> after = path.state(end);
    const double rate = 0.1 * std::abs(after[1]) - 0.5 * (1 - after[0]) - 0.1;
    expected +=
        std::pow(discount, k) * (after[0] - path.state(k * period)[0] + (end - k * period) * rate);
  }
  EXPECT_NEAR(total(true, discount), expected / 2, 0.005);
}

}  // namespace
}  // namespace emp::zero_sum
