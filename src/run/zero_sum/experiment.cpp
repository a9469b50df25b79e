#include "emp/run/zero_sum/experiment.hpp"

#include "learners/saldg/solve_each.hpp"

namespace emp::zero_sum {
namespace {

Experiment resolve(const Variant& variant) {
  const Binder& bind = variant.bind;
  Experiment experiment{variant.choices, zero_sum::make_game(bind)};
  const GameInfo& info = experiment.game->info();
  bind("sample", experiment.sample, {0, max_starts});
  if (experiment.method == "saldg") {
    if (experiment.is_paper()) experiment.saldg = SaldgSettings::paper();
    experiment.saldg.parameters(bind, info);
  } else {
    bind.reserve("saldg", "is a setting of SAL-DG. Put it under methods.saldg");
  }
  if (experiment.method == "ddpg" || experiment.method == "td3") {
    experiment.reinforcement =
        ReinforcementSettings::defaults(experiment.method == "td3", experiment.is_paper());
    experiment.reinforcement.parameters(bind, info);
  } else {
    bind.reserve("reinforcement",
                 "is a setting of DDPG and TD3. Put it under methods.ddpg or methods.td3");
  }
  experiment.bvp.parameters(bind.section("bvp"));
  experiment.evaluation.parameters(bind.section("evaluation"));
  bind.finish();
  experiment.yaml = bind.to_yaml();
  return experiment;
}

}  // namespace

Experiment Experiment::from(const Config& config) {
  if (!is_zero_sum(config)) zero_sum::make_game(Binder(config));  // It names the right app.
  std::vector<Experiment> all;
  for (const Variant& variant : variants_of(config, {"saldg", "ddpg", "td3", "bvp"}))
    all.push_back(resolve(variant));
  check_game(*all.front().game);
  return all.front();
}

Tensor Experiment::starts() const {
  return sample > 0 ? feasible_starts(*game, RandomStream(Purpose::supervision, seed), sample)
                    : to_tensor(game->info().start, {1, -1});
}

Learned Experiment::learn(const Task& task, Checkpoint& checkpoint) const {
  if (method == "bvp") {
    const auto solve_one = [&](int64_t i) { return solve_bvp(*game, bvp, task.starts[i]); };
    return {.paths = solve_each(task.starts.size(0), solve_one, at::kCPU, checkpoint, "paths")};
  }
  return method == "saldg" ? zero_sum::learn(task, saldg, checkpoint)
                           : zero_sum::learn(task, reinforcement, checkpoint);
}

}  // namespace emp::zero_sum
