#include <map>

#include <ATen/TensorOperators.h>

#include "learners/baselines/budgets.hpp"
#include "learners/baselines/returns_kernels.hpp"
#include "run/experiment.hpp"
#include "support/support.hpp"

namespace emp {
namespace {

class Baseline : public testing::TestWithParam<const char*> {};

TEST_P(Baseline, SolvesAGameWithAKnownAnswer) {
  const std::map<std::string, std::string> sizes{
      {"epiml", "epiml={states: 256, budgets: [-0.5, 3]}"},
      {"ehpinn", "ehpinn={data_starts: 100, data_states: 128}"},
      {"eppo", "eppo={trajectories: 64, states: 256}"},
      {"maddpg", "maddpg={batch: 128}"}};
  const std::string method = GetParam();
  Overrides overrides{"method=" + method, "training.steps=2500", "network.width=32",
                      sizes.at(method)};
  if (method != "ehpinn") overrides.emplace_back("training.period=0.1");
  const Experiment experiment = Experiment::from(test_config("apart", overrides));
  Checkpoint none;
  const auto learner = experiment.make_learner(none);
  learner->train();

  const Game& game = *experiment.game;
  const auto policy = learner->policy();
  const Tensor starts = EvaluationSettings().stream(game.info(), 200);
  const Tensor values = (1 - starts).square().t() / 2;
  const Record record = Evaluator{game, *policy, experiment.evaluation}.play(network_alone, starts);
  EXPECT_LT((record.totals.costs.sum() / values.sum()).item<double>(), 1.02);
  const Tensor predicted = policy->predict({starts.new_zeros(200), starts}).cost_to_go;
  if (method != "eppo") {
    EXPECT_TRUE(is_close(predicted, values, 0.05));
  }
}

INSTANTIATE_TEST_SUITE_P(Methods, Baseline, testing::Values("epiml", "ehpinn", "eppo", "maddpg"),
                         game_name);

TEST(Budgets, TheSearchMeetsAllThreeBrackets) {
  const States at{to_tensor(std::array{0.0, 0.0, 0.0}),
                  to_tensor(std::array{-5.0, 0.3, 9.0}, {3, 1})};
  const Tensor found = least_budgets(at, {-1, 1}, [](const States& probe) {
    return (probe.values.slice(1, 0, 1) - probe.values.slice(1, 1)).t();
  });
  EXPECT_EQ(found[0][0].item<double>(), -1);
  EXPECT_NEAR(found[1][1].item<double>(), 0.302, 0.002);  // On the safe side.
  EXPECT_EQ(found[0][2].item<double>(), 1);
}

/// H, L and Q from node `first` to node `end`, straight from their definitions.
std::array<double, 3> n_step(const Returns& in, int first, int end) {
  double constraint = *in.constraint_values(1, end);
  double cost = *in.cost_values[end];
  for (int k = end - 1; k >= first; --k) {
    const double now = *in.constraints(1, k);
    constraint = std::max(now, (1 - in.discount) * now + in.discount * constraint);
    cost = *in.costs[k] + in.discount * cost;
  }
  return {constraint, cost, std::max(constraint, cost - *in.budgets[first])};
}

TEST(Returns, EqualTheWeightedMeanOfAllNStepReturns) {
  constexpr int periods = 6;
  const auto numbers = [](int seed) {
    return random_tensor({two_players, periods + 1}, seed).to(at::kFloat);
  };
  const std::array inputs{numbers(0), numbers(1), numbers(2), numbers(3), numbers(4)};
  for (const float lambda : {0.0F, 0.7F, 1.0F}) {
    const Tensor targets = inputs[0].new_zeros({two_players, periods, 3});
    const Returns returns{periods,
                          1,
                          0.9F,
                          lambda,
                          player_rows_of<const float>(inputs[0]),
                          rows_of<const float>(inputs[1][0]),
                          rows_of<const float>(inputs[2][0]),
                          player_rows_of<const float>(inputs[3]),
                          rows_of<const float>(inputs[4][0]),
                          player_rows_of<float>(targets)};
    run({two_players}, returns);
    for (int k = 0; k < periods; ++k) {
      Tensor expected = to_tensor(std::array{0.0, 0.0, 0.0});
      for (int end = k + 1; end <= periods; ++end)
        expected += (end < periods ? 1 - lambda : 1) * std::pow(lambda, end - k - 1) *
                    to_tensor(n_step(returns, k, end));
      EXPECT_TRUE(is_close(targets[1][k], expected, 1e-5)) << lambda;
    }
  }
}

}  // namespace
}  // namespace emp
