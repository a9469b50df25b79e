#include "emp/evaluate.hpp"

#include "api/starts.hpp"
#include "eval/judgement.hpp"
#include "run/opponent_option.hpp"
#include "run/scoring.hpp"

namespace emp {
namespace {

std::optional<double> number_in(const Json& figure) {
  return figure.is_number() ? std::optional<double>(figure) : std::nullopt;
}

Experiment with_settings(Experiment experiment, const std::vector<std::string>& settings) {
  Config config;
  for (const std::string& setting : settings) config.set(setting, "the setting");
  const Binder bind(config);
  experiment.evaluation.parameters(bind.section("evaluation"));
  bind.finish();
  experiment.check_limits(bind);
  return experiment;
}

}  // namespace

Scores evaluate(const TrainedModel& model, const EvaluateOptions& options) {
  const ScopedHooks hooks(options.hooks);
  const Experiment experiment = with_settings(*model.run().experiment, options.settings);
  const Tensor starts = checked_starts(model.game().info(), options.starts);
  const Evaluation evaluation =
      Scoring(experiment, model.policy(), starts,
              read_conditions({options.opponent, options.seat, options.filter}, experiment, starts,
                              at::kCPU))
          .evaluation;
  const Json& metrics = evaluation.metrics;
  Scores scores{
      judge_run(metrics), {},     number_in(metrics.value("value_mae", Json())), evaluation.played,
      evaluation.totals,  metrics};
  const Json controllers = metrics.value("controllers", Json::object());
  for (const auto& [name, score] : controllers.items()) {
    scores.controllers[name] = {score["starts"], score["collisions"], score["avoidable_collisions"],
                                number_in(score["cost_ratio"]),
                                score["mean_costs"].get<std::vector<double>>()};
  }
  return scores;
}

}  // namespace emp
