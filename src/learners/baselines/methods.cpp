#include "learners/baselines/baselines.hpp"
#include "learners/method.hpp"

namespace emp {
namespace {

Method with_networks(const CommonSettings& common, bool predicts_safety) {
  return {.emp = {.network = {common.shape, common.backend}, .training = {.loop = common.loop}},
          .predicts_safety = predicts_safety};
}

Method traits_of(const EhpinnSettings& settings) { return {.emp = settings.pinn}; }
Method traits_of(const EpimlSettings& settings) { return with_networks(settings.common, true); }
Method traits_of(const EppoSettings& settings) { return with_networks(settings.common, false); }
Method traits_of(const MaddpgSettings& settings) {
  return with_networks(settings.learner.common, false);
}

template <class Settings>
Method bind_baseline(const Binder& config, const Game& game, bool is_paper) {
  const GameInfo& info = game.info();
  Settings settings = Settings::defaults(info, is_paper);
  settings.parameters(config, info);
  Method method = traits_of(settings);
  method.make_learner = [settings](const Setup& setup) { return make_learner(setup, settings); };
  return method;
}

[[maybe_unused]] const std::array has_baselines{
    Methods::add("ehpinn", {bind_baseline<EhpinnSettings>}),
    Methods::add("epiml", {bind_baseline<EpimlSettings>, /*needs_two_players=*/true}),
    Methods::add("eppo", {bind_baseline<EppoSettings>, /*needs_two_players=*/true}),
    Methods::add("maddpg", {bind_baseline<MaddpgSettings>, /*needs_two_players=*/true})};

}  // namespace
}  // namespace emp
