#include "eval/avoidance.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/linspace.h>
#include <ATen/ops/unique_dim.h>
#include <ATen/ops/where.h>

#include "core/progress.hpp"
#include "emp/sim/opponents.hpp"

namespace emp {
namespace {

constexpr int64_t starts_per_search = 256;

/// The best controls found from each start. Only starts that still collide are played again.
class EscapeSearch {
 public:
  EscapeSearch(const Evaluator& evaluator, Tensor starts, const PlayConditions& conditions,
               Tensor numbers)
      : evaluator_(evaluator),
        info_(evaluator.game.info()),
        conditions_(conditions),
        starts_(std::move(starts)),
        numbers_(std::move(numbers)),
        open_(at::arange(starts_.size(0))) {
    const Trajectories played =
        play(*Controllers::at(network_alone).make(evaluator, evaluator.policy, {}));
    controls_ = played.controls;
    clearances_ = clearances_of(played);
    close(clearances_ > 0);
  }

  void try_constants() {
    const Tensor is_own = conditions_.seat() ? owned_controls(info_, *conditions_.seat())
                                             : control_owners(info_) >= 0;
    const Tensor all =
        at::cat({stack_points(info_.guesses), stack_points(info_.controls.centre_and_corners())});
    const Tensor distinct = std::get<0>(at::unique_dim(all * is_own, 0));
    for (const Tensor& constant : distinct.unbind())
      try_controls(constant.expand({controls_.size(0), open_.size(0), -1}));
  }

  /// Pushes the controls toward a corner of their bounds for a while, for as long as that gains.
  void try_pulses() {
    constexpr int max_rounds = 8;
    constexpr int pulses_per_round = 24;
    constexpr double least_gain = 0.2;  // Of what is missing.
    const Tensor times = at::linspace(0, 1, controls_.size(0), at::kDouble).view({-1, 1, 1});
    const Tensor lower = to_tensor(info_.controls.lower);
    const Tensor upper = to_tensor(info_.controls.upper);
    for (int round = 0; round < max_rounds && open_.size(0) > 0; ++round) {
      const Tensor before = clearances_.clone();
      for (int pulse = 0; pulse < pulses_per_round; ++pulse) {
        const RandomStream random =
            RandomStream(Purpose::checks).fork(round * pulses_per_round + pulse);
        const double begin = random.uniform(0, -0.5, 0.8);
        const Tensor is_on =
            (times >= begin) & (times <= std::max(begin, 0.0) + random.uniform(1, 0.02, 0.6));
        const Tensor sides =
            sample_box(Box::cube(info_.num_controls(), 0, 3), random.fork(0), 1).floor();
        const Tensor best = controls_.index_select(1, open_);
        const Tensor corner = at::where(sides == 0, lower, at::where(sides == 1, upper, best));
        try_controls(
            best.lerp(corner, is_on.to(at::kDouble) * std::min(1.0, random.uniform(2, 0.05, 1.5))));
      }
      close((clearances_ <= (1 - least_gain) * before).index_select(0, open_));
    }
  }

  Tensor has_escaped() const { return clearances_ > 0; }

 private:
  /// A rival's look-ahead would search again at every step of every try, so its network plays.
  Trajectories play(const Controller& own) const {
    return evaluator_.play_as(own, network_alone, starts_.index_select(0, open_), conditions_,
                              numbers_.index_select(0, open_));
  }

  /// The least gap, in its scale.
  Tensor clearances_of(const Trajectories& played) const {
    const Tensor gaps = (least_gaps(evaluator_.game, played) / to_tensor(info_.units.gaps)).amin(2);
    return (conditions_.seat() ? gaps[*conditions_.seat()] : gaps.amin(0)).nan_to_num(-INFINITY);
  }

  void try_controls(const Tensor& controls) {
    if (open_.size(0) == 0) return;
    const Tensor found =
        clearances_of(play(recorded_controls(controls.contiguous(), evaluator_.grid())));
    const Tensor better = (found > clearances_.index_select(0, open_)).nonzero().flatten();
    clearances_.index_copy_(0, open_.index_select(0, better), found.index_select(0, better));
    controls_.index_copy_(1, open_.index_select(0, better), controls.index_select(1, better));
    close(found > 0);
  }

  void close(const Tensor& is_done) { open_ = open_.masked_select(~is_done); }

  const Evaluator& evaluator_;
  const GameInfo& info_;
  const PlayConditions& conditions_;
  Tensor starts_;
  Tensor numbers_;
  Tensor open_;        ///< The rows that are still searched.
  Tensor controls_;    ///< [K, N, u]
  Tensor clearances_;  ///< [N]
};

}  // namespace

Tensor is_avoidable(const Evaluator& evaluator, const Tensor& starts,
                    const PlayConditions& conditions, const Tensor& numbers) {
  Tensor found = starts.new_zeros(starts.size(0), at::kBool);
  if (starts.size(0) == 0) return found;
  Progress progress("looking for escapes", starts.size(0));
  for (const Tensor& rows : at::arange(starts.size(0)).split(starts_per_search)) {
    EscapeSearch search(evaluator, starts.index_select(0, rows), conditions,
                        numbers.index_select(0, rows));
    search.try_constants();
    search.try_pulses();
    found.index_copy_(0, rows, search.has_escaped());
    progress.advance(rows.size(0));
  }
  return found;
}

}  // namespace emp
