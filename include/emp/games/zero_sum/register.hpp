#pragma once

/// The one header that a zero-sum game's file includes.

#include "emp/games/members.hpp"
#include "emp/games/zero_sum/game.hpp"
#include "emp/games/zero_sum/play_kernels.hpp"

namespace emp::zero_sum::detail {

template <class G, class Query>
struct GameKernel {
  ModelOf<G> model;
  Query query;

  EMP_HD void operator()(int64_t row) const { answer(model, query, row); }
};

template <class G>
class TypedGame final : public Game {
 public:
  static std::shared_ptr<const Game> make(const std::string& name, const Binder& section) {
    return std::make_shared<TypedGame>(name, section);
  }

  TypedGame(const std::string& name, const Binder& bind) {
    info_.name = name;
    emp::detail::describe_class<G>(info_);
    info_.control_sets = {control_sets_of<G>.first, control_sets_of<G>.second};
    if constexpr (num_diagnostics<G> > 0)
      emp::detail::append_names(G::diagnostics, info_.diagnostic_names);
    info_.has_surrogate = HasSurrogate<G>;
    info_.has_exact_value = HasExactValue<G>;
    info_.has_heuristic = HasHeuristic<G>;

    bind_geometry(bind, info_);
    std::ranges::copy(info_.controls.lower, model_.lowest_control.items);
    std::ranges::copy(info_.controls.upper, model_.highest_control.items);
    if constexpr (requires { model_.game.game.parameters(bind); })
      model_.game.game.parameters(bind);
    emp::detail::adopt_drawing(model_.game.game, info_);
    info_.settings = bind.to_yaml();
  }

  const GameInfo& info() const override { return info_; }

  std::string start_fault(std::span<const double> start) const override {
    const G& game = model_.game.game;
    if (game.remaining(as_constants<Plain<double>, num_states<G>>(start.data())) <= 0)
      return "the game is already over there";
    const auto x = as_constants<double, num_states<G>>(start.data());
    if constexpr (requires { game.start_fault(x); }) return game.start_fault(x);
    return "";
  }

  void run(const Launch& launch, const SaddleControls& query) const override { ask(launch, query); }
  void run(const Launch& launch, const PontryaginField& query) const override {
    ask(launch, query);
  }
  void run(const Launch& launch, const ControlSlopes& query) const override { ask(launch, query); }
  void run(const Launch& launch, const EndConditions& query) const override { ask(launch, query); }
  void run(const Launch& launch, const PathChecks& query) const override { ask(launch, query); }
  void run(const Launch& launch, const ExactValues& query) const override { ask(launch, query); }
  void run(const Launch& launch, const PlayStep& query) const override { ask(launch, query); }
  void run(const Launch& launch, const Rewards& query) const override { ask(launch, query); }

 private:
  template <class Query>
  void ask(const Launch& launch, const Query& query) const {
    constexpr int grain = 64;
    for_each_row(launch, grain, GameKernel<G, Query>{model_, query});
  }

  GameInfo info_;
  ModelOf<G> model_;
};

template <class G>
bool register_class(const char* name) noexcept {
  if constexpr (emp::detail::has_names<G>()) {
    if constexpr (emp::detail::has_zero_sum_members<G>())
      return register_game(name, &TypedGame<G>::make);
  }
  return false;
}

}  // namespace emp::zero_sum::detail

/// Compiles a zero-sum game's kernels, and makes it available as `game.name` in configs.
#define EMP_REGISTER_ZERO_SUM_GAME(Class, name)              \
  [[maybe_unused]] static const bool is_registered_##Class = \
      ::emp::zero_sum::detail::register_class<Class>(name)
