#pragma once

/// EMP's settings. The defaults are the `fast` profile; `docs/configuration.md` explains each.

#include "emp/learners/register_loss.hpp"
#include "learners/settings.hpp"
#include "sim/sweep.hpp"

namespace emp {

enum class TerminalForm : std::uint8_t { exact, loss };
inline const char* name_of(TerminalForm form) {
  return form == TerminalForm::exact ? "exact" : "loss";
}
enum class ResidualForm : std::uint8_t { per_branch, combined };
enum class GradientWeights : std::uint8_t { controls, uniform, domain };
enum class Recipe : std::uint8_t { anchored, newton, self_supervised };
enum class SweepKind : std::uint8_t { held, newton };
enum class Restriction : std::uint8_t { doubled, undoubled };

struct NetworkSettings {
  MlpShape shape;
  Backend backend = Backend::fused;
  TerminalForm terminal = TerminalForm::exact;
  double cost_scale = 100;
  double safety_scale = 50;
};

struct TrainingSettings {
  int pretraining_steps = 0;
  Schedule schedule{.steps = 14'000, .learning_rate = 4e-3, .warmup_steps = 200};
  double curriculum = 0.3;
  double first_penalty = 1e-3;
  double penalty_ramp = 0.3;
  double integration_step = 0.01;
  int validation_starts = 512;
  TrainerOptions loop{.log_every = 2000};
};

struct ResidualSettings {
  bool enabled = true;
  ResidualForm form = ResidualForm::per_branch;
  int states = 112;
  int boundary_states = 16;
  double least_budget_range = 300;
};

/// How often rollouts are played, how many, and how much of them a step sees.
struct RolloutPlan {
  double period = 0.05;
  int trajectories = 64;
  int every = 4;
  int states = 512;  ///< 0 takes all.
};

struct RolloutSettings {
  bool enabled = true;
  RolloutPlan plan;
  SweepKind sweep = SweepKind::held;
  Multiplier multiplier = Multiplier::smooth;
  double jump = 1;
  double deviating_share = 0.2;
  double hard_share = 0;
  double hard_focus = 1;
};

/// Solved training starts, which show the networks the best side to pass on.
struct AnchorSettings {
  int starts = 0;
  int detours = 0;
  int steps = 1500;
  double share = 0.5;
  double whitening = 10;
};

struct RefinementSettings {
  bool enabled = true;
  RolloutPlan plan{.period = 0.02, .trajectories = 64, .every = 8, .states = 384};
  Restriction restriction = Restriction::doubled;
  int cycles = 3;
  int correction_steps = 100;
  int steps = 800;
  double learning_rate = 2e-4;
  double cost_tolerance = 0.005;
};

struct LossWeights {
  double residual = 0.01;
  double safety_residual = 0.01;
  double boundary = 0.05;
  double value = 0.1;
  double gradient = 1;
  double control = 0;
  double control_width = 0.5;
  double safety = 0.1;
  double safety_gradient = 0.01;
  double bellman = 0.02;
  double safety_bellman = 0.002;
  GradientWeights gradient_weights = GradientWeights::controls;
  double other_gradients = 0.1;
  double under_prediction = 2;
};

struct ControlSettings {
  bool safety_branch = true;
  double safety_threshold = 0;
};

struct EmpSettings {
  NetworkSettings network;
  TrainingSettings training;
  ResidualSettings residual;
  RolloutSettings rollouts;
  AnchorSettings anchors;
  RefinementSettings refinement;
  LossWeights losses;
  std::vector<OwnLoss> own_losses;
  ControlSettings control;
  double cost_unit = 1;  ///< The game's.

  /// The `fast` profile, or the paper's sizes and schedule, in the game's units. The paper's loss
  /// weights differ by case, and are in the configs.
  static EmpSettings defaults(const GameInfo& info, bool is_paper,
                              Recipe recipe = Recipe::self_supervised);

  /// Binds `recipe`, and then every key over that recipe's defaults.
  static EmpSettings from(const Binder& bind, const GameInfo& info, bool is_paper);

  /// The sweep of training, on the device of `options`.
  SweepOptions sweep(const GameInfo& info, const at::TensorOptions& options) const;

  /// The keys that EHPINN has too.
  void bind_pinn(const Binder& bind);
  void parameters(const Binder& bind);
};

}  // namespace emp
