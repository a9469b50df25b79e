#include "learners/emp/loss_terms.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/full.h>
#include <ATen/ops/leaky_relu.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/where.h>
#include <torch/csrc/autograd/autograd.h>

#include "learners/emp/batches.hpp"
#include "learners/emp/gradient_weights.hpp"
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
  batch.add(part + ".constraint", constraints(game, at));
  batch.add(part + ".budget", 60 * (1 + random_tensor({two_players, at.size()})));
  batch.add(part + ".cost",
            jets([&](const Tensor& d, const Tensor& x) { return cost_factor * x * x / d; }));
  batch.add(part + ".safety", jets([&](const Tensor& d, const Tensor& x) {
              return constraints(game, {at.times, x.maximum(x / d.pow(2.0 / 3)).unsqueeze(1)})[0];
            }));
  batch.add("cost", batch[part + ".cost"]);
  batch.add("safety", batch[part + ".safety"]);
  return batch;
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
      const Tensor share = inside.times.new_ones({});
      add_interior_terms(interior, *game, settings, share);
      add_boundary_terms(boundary, *game, settings);
      return std::pair(
          PinnLosses(*game, settings, share).add_residuals().errors(interior).max().item<double>(),
          PinnLosses(*game, settings, share)
              .add_boundaries(form)
              .errors(boundary)
              .max()
              .item<double>());
    };
    EXPECT_LT(errors(1).first, 1e-6);
    EXPECT_LT(errors(1).second, 1e-12);
    EXPECT_GT(errors(1.1).first, 0.1);
    EXPECT_GT(errors(1.1).second, 0.1);
  }
}

/// Every tensor that a term reads, at random, with `rows` rows in each part.
Batch random_batch(const GameInfo& info, int64_t rows) {
  const int64_t size = jet::gradient + info.num_states();
  Batch batch;
  int seed = 0;
  const auto add = [&](const std::string& name, at::IntArrayRef sizes) {
    batch.add(name, random_tensor(sizes, ++seed));
  };
  for (const std::string name : {"cost", "safety"}) {
    add(name, {info.players, 4 * rows, size});
    add("rollout." + name + "_label", {info.players, rows, size});
    batch[name].requires_grad_();
    for (int i = 0; const std::string part : {"rollout.", "next.", "interior.", "boundary."}) {
      add(part + "time", rows);
      batch.add(part + name, batch[name].narrow(1, rows * i++, rows));
    }
  }
  add("rollout.control_effects", {info.players, rows, info.most_controls(), size});
  add("interior.dynamics", {rows, info.num_states()});
  for (const char* name : {"next.period_cost", "next.period_constraint", "interior.running_cost",
                           "interior.penalty", "interior.constraint", "interior.budget",
                           "boundary.terminal_cost", "boundary.constraint", "boundary.budget"})
    add(name, {info.players, rows});
  return batch;
}

/// The terms as the paper and docs/method.md state them, in a stage's order.
std::vector<Tensor> errors_by_autograd(const Batch& batch, const EmpSettings& settings,
                                       const Tensor& by_slot, double share, double period) {
  const auto value = [&](const char* name) { return batch[name].select(2, jet::value); };
  const auto rate = [&](const char* name) {
    return batch[name].select(2, jet::time) +
           (batch[name].slice(2, jet::gradient) * batch["interior.dynamics"]).sum(2);
  };
  const Tensor cost_rate =
      rate("interior.cost") + batch["interior.running_cost"] + share * batch["interior.penalty"];
  const Tensor safety = value("interior.safety");
  const Tensor excess = value("interior.cost") - batch["interior.budget"];
  std::vector<Tensor> errors{
      cost_rate, (batch["interior.constraint"] - safety).maximum(rate("interior.safety")),
      value("boundary.safety") - batch["boundary.constraint"],
      value("boundary.cost") - batch["boundary.terminal_cost"]};
  if (settings.residual.form == ResidualForm::combined) {
    const Tensor& budget = batch["boundary.budget"];
    errors = {(batch["interior.constraint"] - safety.maximum(excess))
                  .maximum(at::where(safety > excess, rate("interior.safety"), cost_rate)),
              value("boundary.safety").maximum(value("boundary.cost") - budget) -
                  batch["boundary.constraint"].maximum(batch["boundary.terminal_cost"] - budget)};
  }
  const Tensor cost_miss = batch["rollout.cost"] - batch["rollout.cost_label"];
  const Tensor safety_miss = batch["rollout.safety"] - batch["rollout.safety_label"];
  const Tensor& effects = batch["rollout.control_effects"];
  const Tensor shortfall =
      effects.select(3, effect::offset) +
      (batch["rollout.cost"].unsqueeze(2) * effects).slice(3, jet::gradient).sum(3);
  const Tensor slack = effects.select(3, effect::slack);
  const Tensor control_miss = shortfall - shortfall.clamp(slack.clamp_max(0), slack.clamp_min(0));
  const double width = settings.losses.control_width;
  errors.insert(
      errors.end(),
      {cost_miss.select(2, jet::value), cost_miss * by_slot,
       at::leaky_relu(safety_miss.select(2, jet::value), -settings.losses.under_prediction),
       safety_miss * by_slot * value("rollout.safety_label").gt(0).unsqueeze(2),
       (control_miss.square().sum(2) + width * width).sqrt() - width,
       (value("rollout.cost") - batch["next.period_cost"] - value("next.cost")) / period,
       (value("rollout.safety") - value("next.safety").maximum(batch["next.period_constraint"])) /
           period});
  for (Tensor& error : errors) error = error.abs().sum();
  return errors;
}

TEST(EmpLosses, EachTermAndItsDerivativesAreAutograds) {
  const auto game = test_game("lopsided");
  const Batch batch = random_batch(game->info(), 50);
  for (const ResidualForm form : {ResidualForm::per_branch, ResidualForm::combined}) {
    const EmpSettings settings{.network = {.terminal = TerminalForm::loss},
                               .residual = {.form = form},
                               .losses = {.control = 1}};
    const LossGroup group = PinnLosses(*game, settings, batch["cost"].new_full({}, 0.3))
                                .add_residuals()
                                .add_boundaries(form)
                                .add_rollouts()
                                .add_bellman(0.02)
                                .group();
    const Tensor found = group.totals(batch);
    const Tensor expected = at::stack(
        errors_by_autograd(batch, settings, gradient_weights(*game, settings), 0.3, 0.02));
    EXPECT_TRUE(is_close(found, expected, 1e-12));
    EXPECT_EQ(group.count_rows(batch, 0), 100);
    const Tensor weights = random_tensor(expected.sizes());
    for (const char* name : {"cost", "safety"}) {
      const auto slopes = [&](const Tensor& totals) {
        return torch::autograd::grad({totals}, {batch[name]}, {weights}, /*retain_graph=*/true)[0];
      };
      EXPECT_TRUE(is_close(slopes(found), slopes(expected), 1e-12)) << name;
    }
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

TEST(EmpBatches, AnchorsHaveTheirShareOfTheRows) {
  const auto game = test_game("case1");
  const auto rows_at = [&](double time, int64_t count) {
    Batch rows;
    rows.add("rollout.time", at::full(count, time, at::kFloat));
    rows.add("rollout.state", random_states(game->info(), count).values.to(at::kFloat));
    return rows;
  };
  const EmpNetworks networks =
      EmpNetworks::make(game, {}, RandomStream(Purpose::weights), at::kFloat);
  const BatchBuilder builder(game, {.anchors = {.share = 0.25}}, RandomStream(Purpose::batches),
                             ScheduleClock(at::kFloat));
  // With no number of states, all 60 of the plays' are taken.
  for (const auto& [states, expected] : {std::pair{40, 40}, {0, 80}}) {
    const Tensor times =
        builder.build(networks, {.rollout_states = states}, rows_at(0, 60), rows_at(1, 500))
            .front()()["rollout.time"];
    EXPECT_EQ(times.size(0), expected);
    EXPECT_EQ(times.mean().item<double>(), 0.25);
  }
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
