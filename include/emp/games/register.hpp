#pragma once

/// The one header that a game's file includes. It holds neither LibTorch nor Eigen, so a game
/// compiles in seconds.

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "emp/games/adapters.hpp"
#include "emp/games/expansion.hpp"
#include "emp/games/game.hpp"
#include "emp/games/guesses.hpp"
#include "emp/games/kernels.hpp"
#include "emp/games/members.hpp"
#include "emp/games/plays.hpp"
#include "emp/games/table.hpp"

namespace emp::detail {

template <class G, class T>
class TypedKernels final : public GameKernels<T> {
 public:
  explicit TypedKernels(const Model<G>& model) : model_(model) {}

  void run(const Launch& launch, const OptimalControls<T>& query) const override {
    launch_rows(launch, costly_grain, query);
  }
  void run(const Launch& launch, const Rates<T>& query) const override {
    launch_rows(launch, cheap_grain, query);
  }
  void run(const Launch& launch, const Constraints<T>& query) const override {
    launch_rows(launch, cheap_grain, query);
  }
  void run(const Launch& launch, const TerminalCosts<T>& query) const override {
    launch_rows(launch, cheap_grain, query);
  }
  void run(const Launch& launch, const GapJets<T>& query) const override {
    launch_rows(launch, cheap_grain, query);
  }
  void run(const Launch& launch, const Advance<T>& query) const override {
    launch_rows(launch, costly_grain, query);
  }
  void run(const Launch& launch, const Outcomes<T>& query) const override {
    if (query.derivatives == Derivatives::none) {
      launch_rows(launch, costly_grain, OutcomesAlong<T, 0>{query});
    } else if (query.derivatives == Derivatives::by_states) {
      launch_rows(launch, costly_grain, OutcomesAlong<T, num_states<G>>{query});
    } else {
      launch_rows(launch, costly_grain, OutcomesAlong<T, num_states<G> + num_controls<G>>{query});
    }
  }

  void run(const Launch& launch, const LeastGaps<T>& query) const override {
    launch_rows(launch, costly_grain, query);
  }

  void run(const Launch& launch, const Curvatures<T>& query) const override {
    launch_rows(launch, cheap_grain, query);
  }
  void run(const Launch& launch, const ControlSlopes<T>& query) const override {
    launch_rows(launch, cheap_grain, query);
  }
  void run(const Launch& launch, const Features<T>& query) const override {
    launch_rows(launch, cheap_grain, query);
  }

 private:
  static constexpr int cheap_grain = 128;
  static constexpr int costly_grain = 16;

  template <class Query>
  void launch_rows(const Launch& launch, int grain, const Query& query) const {
    for_each_row(launch, grain, GameKernel<G, Query>{model_, query});
  }

  const Model<G>& model_;
};

template <class G>
class TypedGame final : public Game {
 public:
  static std::shared_ptr<const Game> make(const std::string& name, const Binder& section,
                                          const std::optional<Units>& units, const Ranges& ranges) {
    return std::make_shared<TypedGame>(name, section, units, ranges);
  }

  static std::vector<std::string> bytes_after(const std::vector<Binder>& sections) {
    [[maybe_unused]] G game{};
    std::vector<std::string> all;
    for ([[maybe_unused]] const Binder& bind : sections) {
      if constexpr (requires { game.parameters(bind); } && !std::is_empty_v<G>) {
        game.parameters(bind);
        all.emplace_back(reinterpret_cast<const char*>(&game), sizeof game);
      }
    }
    return all;
  }

  TypedGame(const std::string& name, const Binder& bind, const std::optional<Units>& units,
            const Ranges& ranges) {
    info_.name = name;
    describe_class<G>(info_);
    if constexpr (num_constraints<G> > 0) append_names(G::constraints, info_.constraint_names);
    info_.is_symmetric = requires { G::symmetry; };
    info_.has_standard_units = requires { requires G::has_standard_units; };
    info_.penalty_terms = num_penalty_terms<G>;
    info_.features = num_features<G>;
    info_.has_costs = !requires { G::lacks_costs; };
    bind_geometry(bind, ranges, info_);
    std::ranges::copy(info_.controls.lower, model_.lowest_control.items);
    std::ranges::copy(info_.controls.upper, model_.highest_control.items);
    if constexpr (requires { model_.game.parameters(bind); }) model_.game.parameters(bind);
    info_.units.gaps.assign(num_constraints<G>, 1.0);
    if (units || !info_.has_standard_units) info_.units = units ? *units : measure_units(*this);
    info_.curved_entries = find_curved_entries(*this);
    bind_penalty(bind);
    info_.units.pace = measure_pace(*this);
    if constexpr (requires { model_.game.guesses(); }) adopt_guesses(model_.game.guesses());
    info_.has_own_guesses = !info_.guesses.empty();
    if (!info_.has_own_guesses) info_.guesses = default_guesses(*this);
    adopt_drawing(model_.game, info_);
    bind_structure(bind, ranges, *this, info_);
  }

  const GameInfo& info() const override { return info_; }

  void play(const Launch& launch, const Plays& plays, const CrewPlan& crew) const override {
    for_each_row(launch, 1, PlayKernel<G>{model_, plays, crew});
  }

  void expand(const Expansion& expansion) const override {
    if (expansion.hessians != nullptr) {
      detail::expand<true>(model_, expansion);
    } else {
      detail::expand<false>(model_, expansion);
    }
  }

  void terminal_hessians(const double* state, double* hessians) const override {
    detail::terminal_hessians(model_.game, state, hessians);
  }

 private:
  const GameKernels<float>& kernels(float /*tag*/) const override { return float_kernels_; }
  const GameKernels<double>& kernels(double /*tag*/) const override { return double_kernels_; }

  /// Offers only the keys that have an effect on this game.
  void bind_penalty(const Binder& bind) {
    model_.penalty_weight *= info_.units.cost / info_.units.time;

    if (num_constraints<G> > 0 || HasOwnPenalty<G>) {
      bind("penalty_weight", model_.penalty_weight, non_negative);
    }
    if (num_constraints<G> > 0 && !HasOwnPenalty<G>) {
      bind("penalty_sharpness", model_.penalty_sharpness, positive);
    }
    for (int k = 0; k < num_constraints<G>; ++k) {
      double& scale = info_.units.gaps[k];

      if (!HasOwnPenalty<G> || !HasOwnConstraint<G>)
        bind.section("gap_scales")(info_.constraint_names[k], scale, positive);
      model_.gap_scales[k] = scale;
    }
  }

  void adopt_guesses(const std::vector<ControlOf<G, double>>& guesses) {
    for (const auto& guess : guesses) {
      std::vector<double>& controls = info_.guesses.emplace_back();
      for (int k = 0; k < num_controls<G>; ++k) {
        controls.push_back(clamp(guess[k], info_.controls.lower[k], info_.controls.upper[k]));
      }
    }
  }

  GameInfo info_;
  Model<G> model_;
  TypedKernels<G, float> float_kernels_{model_};
  TypedKernels<G, double> double_kernels_{model_};
};

template <class Written, class G = Completed<Written>>
bool register_class(const char* name) noexcept {
  if constexpr (has_names<G>()) {
    if constexpr (has_general_sum_members<G>())
      return register_game(name, {&TypedGame<G>::make, &TypedGame<G>::bytes_after});
  }
  return false;
}

}  // namespace emp::detail

/// Compiles a game's kernels, and makes it available as `game.name` in configs.
#define EMP_REGISTER_GAME(Class, name)                       \
  [[maybe_unused]] static const bool is_registered_##Class = \
      ::emp::detail::register_class<Class>(name)
