#include "learners/emp/learner.hpp"

#include <set>

#include "core/device.hpp"
#include "run/experiment.hpp"
#include "support/support.hpp"

namespace emp {
namespace {

struct Trained {
  Experiment experiment;
  TrainingLog log;
  EmpNetworks networks;

  Json score() const {
    const Game& game = *experiment.game;
    const EmpPolicy policy(experiment.game, networks, experiment.learning.emp.control);
    return evaluate({game, policy, experiment.evaluation},
                    make_test_set(game, experiment.evaluation, experiment.truth))
        .metrics;
  }
  const Tensor& weights() const { return networks.cost.networks().front().parameters(); }
};

Trained train(const Experiment& experiment) {
  Checkpoint checkpoint;
  EmpLearner learner({experiment.game, checkpoint, static_cast<uint64_t>(experiment.seed)},
                     experiment.learning.emp);
  learner.train();
  return {experiment, checkpoint.log, learner.networks()};
}

Trained train(const std::string& name, Overrides overrides) {
  overrides.emplace_back("recipe=self_supervised");
  return train(Experiment::from(test_config(name, overrides)));
}

/// Every stage, for a few steps.
Trained train_briefly(Overrides overrides) {
  overrides.insert(
      overrides.end(),
      {"training={pretraining_steps: 2, steps: 6, warmup_steps: 0, validation_starts: 8}",
       "refinement={cycles: 1, steps: 3, correction_steps: 3, trajectories: 4}",
       "rollouts.trajectories=8", "residual={states: 32, boundary_states: 8}"});
  return train("case1", overrides);
}

TEST(Emp, ThePapersGamesTakeTheNewtonSweepUnlessASettingNeedsTheirOwn) {
  const auto settings = [](const std::string& setting) {
    return Experiment::from(test_config("case2", {setting})).learning.emp;
  };
  const EmpSettings usual = settings("seed=1");
  EXPECT_EQ(usual.rollouts.sweep, SweepKind::newton);
  EXPECT_EQ(usual.anchors.starts, 0);
  EXPECT_TRUE(usual.residual.enabled && usual.refinement.enabled && usual.control.safety_branch);
  for (const char* setting : {"rollouts.sweep=held", "rollouts.multiplier=jump",
                              "rollouts.enabled=false", "recipe=self_supervised", "profile=paper"})
    EXPECT_EQ(settings(setting).rollouts.sweep, SweepKind::held) << setting;
}

TEST(Emp, ASettingOfTheNewtonSweepIsNotRefusedForAProfileThatIsNotChosen) {
  const auto settings = [](const Overrides& overrides) {
    return Experiment::from(load_config("case1", overrides)).learning.emp;
  };
  EXPECT_EQ(settings({"losses.control=2"}).losses.control, 2);
  EXPECT_THROW(settings({"losses.control=2", "profile=paper"}), InputError);
}

TEST(Emp, ABatchInSharesTrainsAsAWholeOneDoesOnAnyThreadCount) {
  Experiment experiment = Experiment::from(
      test_config("case1", {"profile=paper", "refinement.enabled=false",
                            "training={pretraining_steps: 0, steps: 2, validation_starts: 1}",
                            "rollouts.trajectories=50", "residual.states=9001"}));
  const Trained shared = train(experiment);
  use_threads(3);
  EXPECT_TRUE(train(experiment).weights().equal(shared.weights()));
  use_threads(1);

  // A term of the user's keeps the batch whole.
  experiment.learning.emp.own_losses.push_back(
      {"idle", 0, [](const Game& /*game*/, const Batch& batch) { return batch["boundary.cost"]; }});
  const Trained whole = train(experiment);
  EXPECT_FALSE(shared.weights().equal(whole.weights()));
  EXPECT_TRUE(is_close(shared.weights(), whole.weights(), 1e-5));
  for (int i = 0; const auto& [name, figure] : shared.log.back().figures) {
    if (name.starts_with("validation")) break;
    EXPECT_NEAR(figure, whole.log.back().figures[i++].second, 1e-4 * figure) << name;
  }
}

TEST(Emp, AShortRunAvoidsMostCollisions) {
  const Json untrained =
      train("case1", {"training.steps=0", "refinement.enabled=false", "evaluation.starts=200"})
          .score();
  const Json metrics =
      train("case1", {"training.steps=2000", "refinement.enabled=false", "evaluation.starts=200"})
          .score();
  EXPECT_GT(untrained["controllers"]["network"]["collisions"], 100);
  EXPECT_LE(metrics["controllers"]["network"]["collisions"], 10);
  EXPECT_LT(metrics["value_mae"], 4);
  EXPECT_EQ(metrics["controllers"]["lookahead"]["collisions"], 0);
}

TEST(Emp, LearnsTheEquilibriumOfAnUnequalCoupledGame) {
  const Json metrics =
      train("lopsided",
            {"training.steps=1500", "refinement={cycles: 1, steps: 100}", "evaluation.starts=30"})
          .score();
  EXPECT_EQ(metrics["controllers"]["network"]["collisions"], 0);
  EXPECT_NEAR(metrics["controllers"]["network"]["cost_ratio"], 1, 0.03);
  EXPECT_LT(metrics["value_rmae"], 0.05);
  for (const std::string control : {"turn", "push", "pull"})
    EXPECT_LT(metrics["control_nmae"][control], 0.01) << control;
}

TEST(Emp, TheResidualAloneFindsTheFeedbackEquilibrium) {
  const Trained run =
      train("linear_quadratic",
            {"rollouts.enabled=false", "refinement.enabled=false", "training.steps=2000"});
  const States at = random_states(run.experiment.game->info(), 200);
  const Tensor exact =
      at.values.flatten().square().div(at.times.mul(-3).add(4)).expand({two_players, -1});
  EXPECT_TRUE(is_close(EmpPolicy(run.experiment.game, run.networks, {}).predict(at).cost_to_go,
                       exact, 0.01));
}

TEST(Emp, RefinementLowersTheBellmanResidualAndUndoesAHarmfulCycle) {
  const auto refined = [](const std::string& settings) {
    const Experiment experiment = Experiment::from(
        test_config("lopsided", {"training={steps: 300, validation_starts: 64}",
                                 "recipe=self_supervised", "losses.bellman=0.5", settings}));
    Checkpoint checkpoint;
    EmpLearner learner({experiment.game, checkpoint}, experiment.learning.emp);
    learner.train();
    return learner.refinement().value_or(RefinementSummary());
  };
  const RefinementSummary useful =
      refined("refinement={cycles: 2, steps: 300, learning_rate: 1e-3}");
  EXPECT_GE(useful.accepted_cycles, 1);
  EXPECT_LT(useful.residual_after, 0.8 * useful.residual_before);
  const RefinementSummary wild = refined("refinement={cycles: 1, steps: 20, learning_rate: 1}");
  EXPECT_EQ(wild.cycles, 1);
  EXPECT_EQ(wild.accepted_cycles, 0);
  EXPECT_EQ(wild.residual_after, wild.residual_before);
}

TEST(Emp, TheSameSeedRepeatsAndEverySettingHasAnEffect) {
  const Tensor usual = train_briefly({}).weights();
  EXPECT_TRUE(train_briefly({}).weights().equal(usual));
  for (const std::string setting :
       {"seed=1", "profile=paper", "network.activation=relu", "network.activation=sin",
        "network.adaptive_slope=false", "network.terminal=loss", "training.optimiser=adam",
        "residual.enabled=false", "residual.form=combined", "rollouts.enabled=false",
        "rollouts.multiplier=jump", "rollouts.deviating_share=0.5",
        "losses.gradient_weights=uniform", "losses.reduction=sum"}) {
    EXPECT_FALSE(train_briefly({setting}).weights().allclose(usual, 0, 1e-5)) << setting;
  }
}

TEST(Emp, TheThreadCountDoesNotChangeTheResult) {
  const Overrides settings{"training.steps=30",
                           "refinement={cycles: 1, steps: 10, correction_steps: 10}"};
  const Tensor alone = train("case2", settings).weights();
  use_threads(3);
  const Tensor together = train("case2", settings).weights();
  use_threads(1);
  EXPECT_TRUE(alone.equal(together));
}

TEST(Emp, BothBackendsLogTheSameLosses) {
  const TrainingLog fused = train_briefly({}).log;
  const TrainingLog reference = train_briefly({"network.backend=reference"}).log;
  std::set<std::string> stages;
  for (std::size_t row = 0; row < 4; ++row) {
    stages.insert(fused.at(row).stage);
    for (std::size_t i = 0; i < fused[row].figures.size(); ++i) {
      const auto& [name, value] = fused[row].figures[i];
      EXPECT_NEAR(value, reference.at(row).figures.at(i).second, 0.01 * (1 + value)) << name;
    }
  }
  EXPECT_EQ(stages, std::set<std::string>({"boundary", "pinn", "correction", "smoothing"}));
}

}  // namespace
}  // namespace emp
