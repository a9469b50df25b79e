#include "run/zero_sum/experiment.hpp"

#include "core/registry.hpp"
#include "learners/saldg/solve_each.hpp"

namespace emp::zero_sum {
namespace {

using Methods = Registry<Method (*)(const Binder&, const Experiment&)>;

template <class Settings>
Method method_of(Settings settings, const Binder& bind, const Experiment& experiment) {
  settings.parameters(bind, experiment.game->info());
  return {.learn = [settings](const Task& task,
                              Checkpoint& checkpoint) { return learn(task, settings, checkpoint); },
          .feedback =
              [settings](const Task& task, const NamedTensors& weights) {
                return feedback_of(task, settings, weights);
              },
          .common = settings.networks(),
          .solves_paths = std::is_same_v<Settings, SaldgSettings>};
}

Method bind_saldg(const Binder& bind, const Experiment& experiment) {
  return method_of(experiment.is_paper() ? SaldgSettings::paper() : SaldgSettings(), bind,
                   experiment);
}

template <bool IsTd3>
Method bind_reinforcement(const Binder& bind, const Experiment& experiment) {
  return method_of(ReinforcementSettings::defaults(IsTd3, experiment.is_paper()), bind, experiment);
}

Method bind_collocation(const Binder& /*bind*/, const Experiment& experiment) {
  return {
      .learn =
          [bvp = experiment.bvp](const Task& task, Checkpoint& checkpoint) {
            const auto solve_one = [&](int64_t i) {
              return solve_bvp(task.game, bvp, task.starts[i]);
            };
            return Learned{
                .paths = solve_each(task.starts.size(0), solve_one, at::kCPU, checkpoint, "paths")};
          },
      .feedback = [](const Task& /*task*/, const NamedTensors& /*weights*/) { return Strategy(); },
      .is_ground_truth = true};
}

[[maybe_unused]] const std::array has_methods{
    Methods::add("saldg", bind_saldg), Methods::add("ddpg", bind_reinforcement<false>),
    Methods::add("td3", bind_reinforcement<true>), Methods::add("bvp", bind_collocation)};

Experiment resolve(const Variant& variant) {
  const Binder& bind = variant.bind;
  Experiment experiment{variant.choices, zero_sum::make_game(bind)};
  bind("sample", experiment.sample, {0, max_starts},
       "The number of random feasible starts to solve from. With 0 it is `game.start`.");
  experiment.bvp.parameters(bind.section("bvp"));
  experiment.learning = Methods::at(experiment.method)(bind, experiment);
  if (!bind.is_bound("saldg.fit"))
    bind.reserve("saldg", "is a setting of SAL-DG. Put it under methods.saldg");
  if (!bind.is_bound("reinforcement.reward"))
    bind.reserve("reinforcement",
                 "is a setting of DDPG and TD3. Put it under methods.ddpg or methods.td3");
  experiment.evaluation.parameters(bind.section("evaluation"));
  bind.finish();
  experiment.take_settings(bind);
  return experiment;
}

}  // namespace

Experiment Experiment::from(const Config& config) {
  if (!is_zero_sum(config)) zero_sum::make_game(Binder(config));  // It names the right app.
  std::vector<Experiment> all;
  for (const Variant& variant : variants_of(config, Methods::names(), "saldg"))
    all.push_back(resolve(variant));
  check_game(*all.front().game);
  return all.front();
}

Tensor Experiment::starts() const {
  return sample > 0 ? feasible_starts(*game, RandomStream(Purpose::supervision, seed), sample)
                    : to_tensor(game->info().start, {1, -1});
}

}  // namespace emp::zero_sum
