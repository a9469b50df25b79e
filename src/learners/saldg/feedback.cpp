#include "learners/saldg/feedback.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/constant_pad_nd.h>

#include "emp/games/batched.hpp"
#include "learners/model_tensors.hpp"
#include "learners/sampling.hpp"

namespace emp::zero_sum {
namespace {

/// The value's weight against its gradient's.
constexpr double value_weight = 1;

/// The payoff still to come at each sample of the converged paths: [N, 1].
Tensor values_along(const Game& game, const std::vector<Path>& paths) {
  std::vector<Tensor> values;
  for (const Path& path : paths) {
    if (!path.has_converged()) continue;
    const Tensor held = at::constant_pad_nd(path.controls.unsqueeze(2), {0, path.points.size(1)});
    const Tensor costs = values_of(field(game, path.points, held)).select(1, -1);
    const Tensor paid = costs.cumsum(0) - (costs + costs[0]) / 2;
    values.push_back(path.payoff - paid * (path.final_time / (path_samples - 1)));
  }
  return at::cat(values).unsqueeze(1);
}

Mlp value_network(const Task& task, const SaldgSettings& settings) {
  MlpShape shape = settings.common.shape_for(task.game.info().size());
  ++shape.depth;
  return {shape, settings.common.backend,
          RandomStream(Purpose::weights, task.seed).fork(two_players), task.floats()};
}

}  // namespace

Tensor converged_points(const std::vector<Path>& paths) {
  std::vector<Tensor> points;
  for (const Path& path : paths) {
    if (path.has_converged()) points.push_back(path.points);
  }
  return points.empty() ? Tensor() : at::cat(points);
}

void fit_feedback(const Task& task, const SaldgSettings& settings, Trainer& trainer,
                  Learned& learned) {
  const Tensor points = converged_points(learned.paths);
  if (!points.defined()) return;
  const int n = task.game.info().size();
  const Box domain = embedded_domain(task.game.info());
  const UnitScale scale(domain, at::kDouble);

  const Tensor values = values_along(task.game, learned.paths);
  const Tensor gradients = points.slice(1, n) * scale.half_widths();
  const Tensor offset = values.mean();
  const Tensor size = gradients.norm(2, 1).median();
  const Tensor table =
      at::cat({scale.to_unit(points.slice(1, 0, n)), (values - offset) / size, gradients / size}, 1)
          .to(task.floats());

  const Mlp network = value_network(task, settings);
  const RandomStream random = RandomStream(Purpose::batches, task.seed).fork(4);
  const auto errors = [](int64_t begin, std::optional<int64_t> end) {
    return [=](const Batch& batch) { return batch["errors"].slice(2, begin, end); };
  };
  trainer.run({.name = "feedback",
               .schedule = {.steps = settings.feedback_steps,
                            .learning_rate = settings.common.schedule.learning_rate,
                            .warmup_steps = settings.common.schedule.warmup_steps},
               .networks = {network},
               .batch =
                   [&](const Batch& /*data*/) {
                     const Tensor rows =
                         table.index_select(0, draw_indices(settings.feedback_batch, table.size(0),
                                                            random, trainer.clock().step()));
                     Batch batch;
                     batch.add(
                         "errors",
                         (network.jets(rows.slice(1, 0, n)) - rows.slice(1, n)).abs().unsqueeze(0));
                     return batch;
                   },
               .losses = {{"value", value_weight, errors(0, 1)}, {"costate", 1, errors(1, {})}}});

  learned.weights.merge(layer_tensors("value", {network}));
  learned.weights.insert({{"value.inputs", stack_points({domain.lower, domain.upper})},
                          {"value.offset", offset},
                          {"value.scale", size}});
  learned.feedback = feedback_of(task, settings, learned.weights);
}

Strategy feedback_of(const Task& task, const SaldgSettings& settings, const NamedTensors& weights) {
  if (!weights.contains("value.scale")) return {};
  const Mlp network = value_network(task, settings);
  fill_from(weights, layer_tensors("value", {network}));
  return follow_value(task.game, [fitted = network.frozen(), floats = task.floats(),
                                  scale = UnitScale(embedded_domain(task.game.info()), at::kDouble),
                                  size = weights.at("value.scale"),
                                  offset = weights.at("value.offset")](const Tensor& states) {
    const Tensor jets = size * fitted.jets(scale.to_unit(states).to(floats)).to(states.options());
    return at::cat({jets.slice(1, 0, 1) + offset, jets.slice(1, 1) / scale.half_widths()}, 1);
  });
}

}  // namespace emp::zero_sum
