#pragma once

/// The learners that the EMP paper compares with. None of their authors' programs solves its games,
/// so these are reconstructions: `docs/baselines.md` says what each had to assume.
///
/// Each `defaults` gives the `fast` or the `paper` profile in the game's units.

#include "emp/sim/simulator.hpp"
#include "learners/emp/settings.hpp"
#include "learners/encoder.hpp"
#include "learners/learner.hpp"
#include "learners/off_policy/actor_critic.hpp"

namespace emp {

/// The control period of a baseline's own rollouts, and the sizes that its networks start from.
struct Scales {
  double period = 0.05;
  double integration_step = 0.01;
  double cost = 100;
  double input_gain = 1;  ///< It multiplies the first layer's initial weights.

  explicit Scales(const Units& units = {});
  TimeGrid grid(const GameInfo& info) const {
    return TimeGrid::covering(info.horizon, period, integration_step);
  }
  /// For reinforcement learning: longer periods, over which an exploring action shows its effect,
  /// and sharper first features.
  void adapt_to_exploration();
  void apply_gain(const std::vector<Mlp>& networks) const;
  void parameters(const Binder& bind, const GameInfo& info);
};

/// One sine network over time, state and budget, trained on the epigraph PDE alone (Tayal et al.).
struct EpimlSettings {
  enum class Search : std::uint8_t { once, always };

  CommonSettings common;
  Scales scales;
  TerminalForm terminal = TerminalForm::exact;
  int pretraining_steps = 0;
  double curriculum = 0.3;
  int states = 512;
  int boundary_states = 32;
  double rollout_share = 0.7;  ///< Of the states, taken from the policy's own plays.
  double boundary_weight = 1;
  bool adapts_weight = false;
  double monotony_weight = 0.3;  ///< Of the amount by which V rises with z over a cost scale.
  BudgetRange budgets{-0.5, 3};  ///< In cost scales.
  double level = -15;            ///< The search is for the least z with V at most this, as a c.
  Search search = Search::always;
  /// In the residual the other player acts at its least safe budget, and not at a random one.
  bool searches_opponent = true;

  static EpimlSettings defaults(const GameInfo& info, bool is_paper);
  void parameters(const Binder& bind, const GameInfo& info);
};

/// EMP's two networks and residual, supervised by the BVP solver's solutions (Zhang et al.).
struct EhpinnSettings {
  EmpSettings pinn;

  int data_starts = 1000;
  int data_states = 512;  ///< In a step. 0 takes all.
  int data_steps = 0;     ///< On the data alone, before the residual joins.
  bool balances_residual = false;

  static EhpinnSettings defaults(const GameInfo& info, bool is_paper);
  void parameters(const Binder& bind, const GameInfo& info);
};

/// PPO on the epigraph form, with a central cost critic and the largest of the players' budgets
/// (So and Fan; Zhang et al.).
struct EppoSettings {
  CommonSettings common;
  Scales scales;
  int trajectories = 256;
  int every = 8;  ///< Steps on one set of rollouts.
  int states = 1024;
  double discount = 1;
  double trace_decay = 0.9;             ///< λ
  bool standardises_each_play = false;  ///< Or else the advantages of all plays together.
  double clip = 0.25;
  double entropy = 0.05;
  double first_deviation = 0.5;
  double actor_rate = 1;
  BudgetRange budgets{-0.5, 3};  ///< In cost scales.
  double margin = 0.95;          ///< ξ, on the reshaped constraint.

  static EppoSettings defaults(const GameInfo& info, bool is_paper);
  void parameters(const Binder& bind, const GameInfo& info);
};

struct MaddpgSettings {
  OffPolicySettings learner;
  Scales scales;
  double penalty_share = 1;  ///< Of P, in the rewards.

  static MaddpgSettings defaults(const GameInfo& info, bool is_paper);
  void parameters(const Binder& bind, const GameInfo& info);
};

std::unique_ptr<Learner> make_learner(const Setup& setup, const EpimlSettings& settings);
std::unique_ptr<Learner> make_learner(const Setup& setup, const EhpinnSettings& settings);
std::unique_ptr<Learner> make_learner(const Setup& setup, const EppoSettings& settings);
std::unique_ptr<Learner> make_learner(const Setup& setup, const MaddpgSettings& settings);

}  // namespace emp
