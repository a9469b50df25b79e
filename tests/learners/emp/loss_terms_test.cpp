#include "learners/emp/loss_terms.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/where.h>

#include "learners/emp/batches.hpp"
#include "support/support.hpp"

namespace emp {
namespace {

/// The feedback equilibrium of the default linear-quadratic game. With D = 1 + 3 (T - t), B = x² /
/// D and the state ends at x / D^⅔. c grows with x, so its worst is now or at the end.
Batch exact_batch(const Game& game, const std::string& part, const States& at,
                  double cost_factor = 1) {
  const auto jets = [&](const std::function<Tensor(const Tensor&, const Tensor&)>& f) {
    const auto of = [&](const Tensor& z) {
      return f(1 + 3 * (1 - z.select(1, 0)), z.select(1, 1));
    };
    const Tensor z = at::stack({at.times, at.values.flatten()}, 1);
    const Tensor slopes = finite_differences(of, z);
    return at::stack({of(z), slopes.select(1, 0), slopes.select(1, 1)}, 1)
        .repeat({two_players, 1, 1});
  };
  Batch batch;
  batch.add(part + ".time", at.times);
  batch.add(part + ".state", at.values);
  batch.add(part + ".budget", 60 * (1 + random_tensor({two_players, at.size()})));
  batch.add(part + ".cost",
            jets([&](const Tensor& d, const Tensor& x) { return cost_factor * x * x / d; }));
  batch.add(part + ".safety", jets([&](const Tensor& d, const Tensor& x) {
              return constraints(game, {at.times, x.maximum(x / d.pow(2.0 / 3)).unsqueeze(1)})[0];
            }));
  return batch;
}

double largest_error(const std::vector<LossTerm>& terms, const Batch& batch) {
  double largest = 0;
  for (const LossTerm& term : terms)
    largest = std::max(largest, term.errors(batch).max().item<double>());
  return largest;
}

TEST(EmpLosses, VanishOnAnExactValueFunctionAndOnlyThere) {
  const auto game = test_game("linear_quadratic");
  const States inside = random_states(game->info(), 300);
  const States at_end{inside.times * 0 + 1, inside.values};
  for (const ResidualForm form : {ResidualForm::per_branch, ResidualForm::combined}) {
    const EmpSettings settings{.network = {.terminal = TerminalForm::loss},
                               .residual = {.form = form}};
    const auto errors = [&](double cost_factor) {
      Batch interior = exact_batch(*game, "interior", inside, cost_factor);
      Batch boundary = exact_batch(*game, "boundary", at_end, cost_factor);
      add_interior_terms(interior, *game, settings, inside.times.new_ones({}));
      add_boundary_terms(boundary, *game);
      return std::pair(largest_error(residual_losses(settings), interior),
                       largest_error(boundary_losses(settings), boundary));
    };
    EXPECT_LT(errors(1).first, 1e-6);
    EXPECT_LT(errors(1).second, 1e-12);
    EXPECT_GT(errors(1.1).first, 0.1);
    EXPECT_GT(errors(1.1).second, 0.1);
  }
}

TEST(EmpControl, TheSafetyBranchTakesOverWhereAIsPositive) {
  const auto game = test_game("linear_quadratic");
  const States at = random_states(game->info(), 40);
  const Tensor cost = random_tensor({two_players, 40, 3}, 1);
  const Tensor safety = random_tensor({two_players, 40, 3}, 2);
  const Tensor economical = cost.select(2, jet::gradient) / -2;
  const Tensor evasive = -20 * safety.select(2, jet::gradient).sign();
  EXPECT_TRUE(is_close(extract_controls(*game, at, cost, safety, {.safety_branch = false}).t(),
                       economical, 1e-12));
  EXPECT_TRUE(is_close(
      extract_controls(*game, at, cost, safety, {.safety_branch = true, .safety_threshold = 0.2})
          .t(),
      at::where(safety.select(2, jet::value) > 0.2, evasive, economical), 1e-12));
}

TEST(EmpBatches, TheCurriculumGrowsBackwardFromTheHorizon) {
  const auto game = test_game("case1");
  ScheduleClock clock(at::kFloat);
  clock.start({.steps = 10, .window_steps = 10});
  const EmpNetworks networks =
      EmpNetworks::make(game, {}, RandomStream(Purpose::weights), at::kFloat);
  const BatchBuilder builder(game, {}, RandomStream(Purpose::batches), clock);
  for (int step = 1; step <= 10; ++step, clock.tick()) {
    const Tensor times =
        builder.build(networks, {.interior_states = 1000}).front()()["interior.time"];
    EXPECT_NEAR(times.min().item<double>(), 3 - 0.3 * step, 0.03);
    EXPECT_NEAR(times.max().item<double>(), 3, 0.03);
  }
}

}  // namespace
}  // namespace emp
