#include "eval/reach/certificate.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/stack.h>

#include "core/progress.hpp"
#include "eval/certificate.hpp"
#include "eval/statistics.hpp"

namespace emp {
namespace {

constexpr int64_t starts_per_part = 1024;
constexpr int most_for_calibration = 50'000;

}  // namespace

WorstCaseCertifier::WorstCaseCertifier(const Contest& contest)
    : contest_(contest),
      calibration_(with_clearances(
          sample_box(contest.evaluator.game.info().picked_starts(),
                     RandomStream(Purpose::calibration, contest.evaluator.seed),
                     std::min(contest.evaluator.settings.certify, most_for_calibration)))),
      test_(with_clearances(certification_starts(contest.evaluator))) {}

WorstCaseCertifier::Sample WorstCaseCertifier::with_clearances(const Tensor& starts) const {
  Progress progress("simulating the worst case", starts.size(0));
  std::vector<Tensor> parts = starts.split(starts_per_part);
  for (Tensor& part : parts) {
    part =
        contest_.reach.clearances(contest_.player, part, contest_.evaluator.grid().control_period);
    progress.advance(part.size(0));
    throw_if_cancelled();
  }
  return {starts, at::cat(parts)};
}

Tensor WorstCaseCertifier::collisions(const Sample& sample, double threshold,
                                      const MakeController& make, bool is_filtered) const {
  const std::vector<std::string> opponents = contest_.opponents();
  const Tensor starts =
      sample.starts.index_select(0, (sample.clearances > threshold).nonzero().flatten());
  Progress progress("certifying", starts.size(0));
  std::vector parts{starts.new_zeros({std::ssize(opponents), 0}, at::kBool)};
  for (int64_t first = 0; first < starts.size(0); first += starts_per_part) {
    const Tensor part = starts.slice(0, first, first + starts_per_part);
    const int64_t label = first + (&sample == &test_ ? 1 : 0);
    std::vector<Tensor> rows;
    for (const std::string& opponent : opponents) {
      const std::unique_ptr<Controller> own = make();
      const FeedbackLaw filtered =
          contest_.reach.filter(*own, contest_.player, contest_.evaluator.grid().control_period);
      const Controller* played = is_filtered ? &filtered : own.get();
      rows.push_back(contest_.least_gaps(contest_.play(*played, opponent, part, label)) <= 0);
    }
    parts.push_back(at::stack(rows));
    progress.advance(part.size(0));
    throw_if_cancelled();
  }
  return at::cat(parts, 1);
}

Json WorstCaseCertifier::certify(const std::string& name, const MakeController& make,
                                 bool is_filtered) const {
  const double significance = contest_.evaluator.settings.significance;
  const Tensor failed = calibration_.clearances.masked_select(calibration_.clearances > 0)
                            .masked_select(collisions(calibration_, 0, make, is_filtered).any(0));
  // The next sample's worst failure is as likely as not to be worse than this one's.
  double threshold = failed.numel() > 0 ? 1.5 * failed.max().item<double>() : 0;
  if (is_filtered || contest_.is_opposed())
    threshold = std::max(threshold, contest_.reach.settings().margin / 4);

  const Tensor is_accepted = test_.clearances > threshold;
  const Tensor collided = collisions(test_, threshold, make, is_filtered);
  const int64_t total = count(collided.any(0));
  Json result{{"play", "worst case"},
              {"controller", name},
              {"player", contest_.player + 1},
              {"confidence", 1 - significance},
              {"significance", significance},
              {"bound", clopper_pearson_bound(total, count(is_accepted), significance)},
              {"calibration_starts", calibration_.starts.size(0)},
              {"threshold", threshold},
              {"starts", test_.starts.size(0)},
              {"accepted", count(is_accepted)},
              {"accepted_share", average(is_accepted)},
              {"collisions", total},
              {"collisions_by_opponent", Json::object()}};
  for (int i = 0; const std::string& opponent : contest_.opponents()) {
    if (contest_.is_opposed()) result["collisions_by_opponent"][opponent] = count(collided[i++]);
  }
  if (contest_.grid) {
    const Tensor is_safe =
        grid_values(contest_.evaluator.game.info(), *contest_.grid, 0, test_.starts) > 0;
    result["ground_truth"] = {{"collision_free", count(is_safe)},
                              {"accepted_share", average(is_accepted, is_safe)}};
  }
  return result;
}

}  // namespace emp
