#include "emp/eval/certificate.hpp"

#include <algorithm>
#include <cmath>

#include <ATen/TensorOperators.h>

#include "eval/statistics.hpp"

namespace emp {
namespace {

constexpr double confidence_level = 0.95;

double binomial_cdf(int64_t events, int64_t trials, double rate) {
  const auto n = static_cast<double>(trials);
  double log_term = n * std::log1p(-rate);
  double sum = 0;
  for (int64_t i = 0; i <= events; ++i) {
    const auto k = static_cast<double>(i);
    sum += std::exp(log_term);
    log_term += std::log((n - k) / (k + 1) * rate / (1 - rate));
  }
  return sum;
}

struct Trial {
  Tensor predicted;  ///< The larger of the players' A at t = 0.
  Tensor met;        ///< The largest c that the play met.
  Tensor collided;
};

Trial run_trial(const Arena& arena, const Tensor& starts) {
  const Totals result =
      arena.play(arena.settings.controller, starts, {.noise = arena.settings.noise}).totals;
  return {arena.policy.predict({starts.new_zeros(starts.size(0)), starts}).worst_constraint.amax(0),
          result.worst_constraints.amax(0), result.collided()};
}

/// Below every start that collided, by A's mean error.
double calibrate(const Trial& trial) {
  if (count(trial.collided) == 0) return 0;
  const auto lowest = trial.predicted.masked_select(trial.collided).min().item<double>();
  return std::min(0.0, lowest - average((trial.predicted - trial.met).abs()));
}

}  // namespace

double clopper_pearson_bound(int64_t events, int64_t trials, double confidence) {
  if (events >= trials) return 1;
  double low = 0;
  double high = 1;
  for (int halving = 0; halving < 50; ++halving) {
    const double middle = (low + high) / 2;
    (binomial_cdf(events, trials, middle) > 1 - confidence ? low : high) = middle;
  }
  return high;
}

Tensor certification_starts(const Arena& arena) {
  return sample_box(arena.game.info().starts, RandomStream(Purpose::certification, arena.seed),
                    arena.settings.certify);
}

Json certify(const Arena& arena, const std::optional<GroundTruth>& truth) {
  const int starts = arena.settings.certify;
  const double threshold = calibrate(
      run_trial(arena, sample_box(arena.game.info().starts,
                                  RandomStream(Purpose::calibration, arena.seed), starts)));
  const Trial trial = run_trial(arena, certification_starts(arena));
  const Tensor accepted = trial.predicted <= threshold;
  const int64_t collisions = count(accepted & trial.collided);
  Json result{{"play", "self-play"},
              {"controller", name_of(arena.settings.controller)},
              {"confidence", confidence_level},
              {"bound", clopper_pearson_bound(collisions, count(accepted), confidence_level)},
              {"calibration_starts", starts},
              {"threshold", threshold},
              {"starts", starts},
              {"accepted", count(accepted)},
              {"collisions", collisions},
              {"accepted_share", average(accepted)},
              {"false_safe_rate", average(accepted, trial.collided)},
              {"false_unsafe_rate", average(~accepted, ~trial.collided)}};
  if (truth) {
    result["ground_truth"] = {{"collision_free", count(truth->is_safe())},
                              {"accepted_share", average(accepted, truth->is_safe())},
                              {"collisions", count(trial.collided & truth->is_safe())}};
  }
  return result;
}

}  // namespace emp
