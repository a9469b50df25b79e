#include "support/brief_runs.hpp"

#include <cmath>
#include <map>

#include <ATen/TensorOperators.h>

#include "run/experiment.hpp"
#include "run/zero_sum/experiment.hpp"

namespace emp {

Config brief_config(const std::string& method, const Overrides& overrides) {
  const std::string off_policy =
      "{random_moves: 8, environments: 4, steps_a_move: 2, batch: 8, buffer: 12}";
  const std::string saldg =
      "saldg={controls: learned, refits: 1, refit_steps: 3, adam_steps: 3, feedback_steps: 3, "
      "attempts: 2, tolerance: 1e9}";
  const std::map<std::string, Overrides> settings{
      {"emp_anchored",
       {"training.validation_starts=8", "rollouts={trajectories: 8, every: 3, states: 16}",
        "anchors={starts: 4, steps: 5}"}},
      {"emp",
       {"recipe=self_supervised", "training={pretraining_steps: 2, validation_starts: 8}",
        "rollouts={trajectories: 4, every: 3, states: 16}",
        "refinement={cycles: 2, correction_steps: 3, steps: 4, trajectories: 4, every: 3, states: "
        "16}"}},
      {"reach", {"reach={trajectories: 4, every: 3, states: 16, period: 0.5}"}},
      {"emp_receding",
       {"game.receding=true", "training.validation_starts=8",
        "rollouts={trajectories: 8, every: 3, states: 16}", "anchors={starts: 4, steps: 5}"}},
      {"epiml",
       {"training.pretraining_steps=2", "network.terminal=loss", "training.period=0.5",
        "epiml={states: 16, adapts_weight: true, rollout_share: 0.5}"}},
      {"ehpinn",
       {"training={pretraining_steps: 2, validation_starts: 8}",
        "ehpinn={data_starts: 3, data_steps: 2, data_states: 16}"}},
      {"eppo", {"training.period=0.5", "eppo={trajectories: 4, every: 3, states: 16}"}},
      {"maddpg", {"training.period=1", "maddpg=" + off_policy}},
      {"saldg", {"sample=2", saldg}},
      {"saldg_paper", {"profile=paper", saldg}},
      {"ddpg", {"reinforcement=" + off_policy}},
      {"td3", {"reinforcement=" + off_policy}}};
  const bool is_general_sum = method.starts_with('e') || method == "maddpg" || method == "reach";
  const char* game = method == "emp_receding" ? "queue" : "lopsided";
  Config config = test_config(is_general_sum ? game : "lady_in_the_lake",
                              {"method=" + method.substr(0, method.find('_')),
                               "training={steps: 9, log_every: 4}", "network.width=32"});
  for (const std::string& setting : settings.at(method)) config.set(setting);
  // By way of text, so that an override may repeat a key.
  config = Config::parse(resolved(config), method);
  for (const std::string& setting : overrides) config.set(setting);
  return config;
}

std::string resolved(const Config& config) {
  return is_zero_sum(config) ? zero_sum::Experiment::from(config).yaml
                             : Experiment::unchecked(config).yaml;
}

NamedTensors train(const Config& config, Checkpoint& checkpoint, at::Device device) {
  if (is_zero_sum(config)) {
    const auto experiment = zero_sum::Experiment::from(config);
    const Tensor starts = embed(experiment.game->info(), experiment.starts());
    zero_sum::Learned learned =
        experiment.learning.learn({*experiment.game, starts, true, 0, device}, checkpoint);
    for (const auto& [name, tensor] : to_tensors(learned.paths)) {
      if (name.ends_with("points")) learned.weights[name] = tensor;
    }
    return learned.weights;
  }
  const auto learner = Experiment::unchecked(config).make_learner(checkpoint, device);
  learner->train();
  return learner->tensors().weights;
}

testing::AssertionResult learns_as_on_the_cpu(const std::string& method, at::Device device) {
  constexpr double tolerance = 0.02;
  const bool solves_exactly = method == "saldg";
  const auto weights_after = [&](at::Device on, const std::string& rate) {
    // Enough steps to replay each refresh but EPIML's, at a rate that falls from the first.
    Overrides overrides{
        "training={steps: 18, warmup_steps: 0, final_learning_rate: 0, learning_rate: " + rate +
        "}"};
    if (method == "emp")
      overrides.push_back("refinement={steps: 15, correction_steps: 15, learning_rate: " + rate +
                          "}");
    if (method.starts_with("saldg"))
      overrides.push_back(
          "saldg={refit_steps: 6, adam_steps: 6, feedback_steps: 6, adam_rate: " + rate + "}");
    // Paths that have not converged would magnify rounding into the fit that follows them.
    if (solves_exactly)
      overrides.emplace_back("saldg={controls: exact, tolerance: 1e-13, attempts: 20}");
    Checkpoint none;
    return train(brief_config(method, overrides), none, on);
  };
  const NamedTensors untrained = weights_after(at::kCPU, "1e-20");
  const NamedTensors found = weights_after(device, "1e-3");
  int compared = 0;
  for (const auto& [name, expected] : weights_after(at::kCPU, "1e-3")) {
    if (!name.ends_with("weight") && !name.ends_with("points")) continue;
    if (solves_exactly && name.ends_with("points")) {
      if (auto verdict = is_close(found.at(name), expected, 1e-4); !verdict) return verdict << name;
      continue;
    }
    const auto change = (expected - untrained.at(name)).norm().item<double>();
    const double error = (found.at(name).cpu() - expected).norm().item<double>() / change;
    if (std::isnan(error) || error > tolerance) {
      return testing::AssertionFailure()
             << name << " is off by " << error << " of its change, which is " << change;
    }
    ++compared;
  }
  return testing::AssertionResult(compared > 0) << compared << " matrices agree";
}

}  // namespace emp
