#include "eval/certificate.hpp"

#include <algorithm>
#include <cmath>

#include <ATen/TensorOperators.h>
#include <boost/math/distributions/binomial.hpp>

#include "eval/statistics.hpp"

namespace emp {
namespace {

struct CertificateSample {
  Tensor predicted;  ///< The larger of the players' A at t = 0.
  Tensor met;        ///< The largest c that the play met.
  Tensor collided;
};

CertificateSample play_sample(const Evaluator& evaluator, const Tensor& starts) {
  const Totals result =
      evaluator.deployed()
          .play(evaluator.settings.controller, starts, {.noise = evaluator.settings.noise})
          .totals;
  return {
      evaluator.policy.predict({starts.new_zeros(starts.size(0)), starts}).worst_constraint.amax(0),
      result.worst_constraints.amax(0), result.collided()};
}

/// Below every start that collided, by A's mean error.
double calibrate(const CertificateSample& sample) {
  if (count(sample.collided) == 0) return 0;
  const auto lowest = sample.predicted.masked_select(sample.collided).min().item<double>();
  return std::min(0.0, lowest - average((sample.predicted - sample.met).abs()));
}

}  // namespace

double clopper_pearson_bound(int64_t events, int64_t trials, double significance) {
  if (events >= trials) return 1;
  return boost::math::binomial::find_upper_bound_on_p(static_cast<double>(trials),
                                                      static_cast<double>(events), significance);
}

Tensor certification_starts(const Evaluator& evaluator) {
  return sample_box(evaluator.game.info().picked_starts(),
                    RandomStream(Purpose::certification, evaluator.seed),
                    evaluator.settings.certify);
}

Json certify(const Evaluator& evaluator, const std::optional<GroundTruth>& truth) {
  const int starts = evaluator.settings.certify;
  const double significance = evaluator.settings.significance;
  const double threshold = calibrate(play_sample(
      evaluator, sample_box(evaluator.game.info().picked_starts(),
                            RandomStream(Purpose::calibration, evaluator.seed), starts)));
  const CertificateSample sample = play_sample(evaluator, certification_starts(evaluator));
  const Tensor accepted = sample.predicted <= threshold;
  const int64_t collisions = count(accepted & sample.collided);
  Json result{{"play", "self-play"},
              {"controller", evaluator.settings.controller},
              {"confidence", 1 - significance},
              {"significance", significance},
              {"bound", clopper_pearson_bound(collisions, count(accepted), significance)},
              {"calibration_starts", starts},
              {"threshold", threshold},
              {"starts", starts},
              {"accepted", count(accepted)},
              {"collisions", collisions},
              {"accepted_share", average(accepted)},
              {"false_safe_rate", average(accepted, sample.collided)},
              {"false_unsafe_rate", average(~accepted, ~sample.collided)}};
  if (truth) {
    result["ground_truth"] = {{"collision_free", count(truth->is_safe())},
                              {"accepted_share", average(accepted, truth->is_safe())},
                              {"collisions", count(sample.collided & truth->is_safe())}};
  }
  return result;
}

}  // namespace emp
