#pragma once

/// The settings under `network:` and `training:` that every learner has.

#include "emp/config/binder.hpp"
#include "learners/trainer.hpp"

namespace emp {

inline constexpr Range step_count{0, 1e7};
inline constexpr Range some_steps{1, 1e7};
inline constexpr Range state_count{1, 2e6};
inline constexpr Range trajectory_count{1, 1e5};

void bind_network(const Binder& section, MlpShape& shape, Backend& backend);
void bind_descent(const Binder& section, Schedule& schedule, TrainerOptions& loop);

struct CommonSettings {
  MlpShape shape;
  Backend backend = Backend::fused;
  Schedule schedule;
  TrainerOptions loop;

  /// The network's shape for that many inputs.
  MlpShape shape_for(int64_t inputs) const;
  void parameters(const Binder& bind);
};

}  // namespace emp
