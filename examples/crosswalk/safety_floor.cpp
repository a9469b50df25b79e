#include "emp/loss.hpp"

namespace emp {
namespace {

/// A is the worst constraint value still to come, so it is never below the present one. This term
/// asks for that on the rollouts, and for a margin on top.
struct SafetyFloor {
  double margin = 0;

  void parameters(const Binder& bind) { bind("margin", margin, non_negative); }

  Tensor errors(const Game& game, const Batch& batch) const {
    const Tensor present = constraints(game, {batch["rollout.time"], batch["rollout.state"]});
    return (present + margin - batch["rollout.safety"].select(2, jet::value)).relu();
  }
};

EMP_REGISTER_LOSS(SafetyFloor, "safety_floor");

}  // namespace
}  // namespace emp
