#include "run/scoring.hpp"

#include "eval/certificate.hpp"

namespace emp {

Scoring::Scoring(const Experiment& experiment, const Policy& policy, const Tensor& own_starts,
                 const PlayConditions& conditions)
    : evaluator{*experiment.game, policy, experiment.evaluation,
                static_cast<uint64_t>(experiment.seed)},
      tests(make_test_set(evaluator.game, experiment.evaluation, experiment.truth, own_starts)) {
  improve_ground_truth(tests, evaluator, *experiment.truth.solver);
  evaluation = evaluate(evaluator, tests, conditions);
  Json& metrics = evaluation.metrics;
  metrics["noise"] = conditions.noise;
  if (experiment.evaluation.tuning && !own_starts.defined()) metrics["tuning"] = true;
  if (experiment.evaluation.certify == 0) return;
  metrics["certificate"] =
      certify(evaluator, make_test_set(evaluator.game, experiment.evaluation, experiment.truth,
                                       certification_starts(evaluator))
                             .truth);
}

}  // namespace emp
