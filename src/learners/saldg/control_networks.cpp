#include "learners/saldg/control_networks.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/stack.h>

#include "emp/games/batched.hpp"
#include "learners/model_tensors.hpp"
#include "solvers/free_time/guess.hpp"

namespace emp::zero_sum {
namespace {

/// The embedded domain, and for each costate its largest size in the guesses with a margin.
Box training_box(const Task& task, bool uses_surrogate) {
  constexpr int64_t max_guesses = 64;
  const int n = task.game.info().size();
  std::vector<Tensor> costates;
  for (const Tensor& start : task.starts.slice(0, 0, max_guesses).unbind()) {
    const Guess guess = make_guess(task.game, start, uses_surrogate);
    costates.insert(costates.end(), {guess.first.narrow(0, n, n), guess.last.narrow(0, n, n)});
  }
  const Tensor sizes = at::stack(costates).abs().quantile(0.9, 0);
  const Tensor bounds = 1.25 * sizes.maximum(0.4 * sizes.max()).clamp_min(1e-3);
  Box box = embedded_domain(task.game.info());
  for (int i = 0; i < n; ++i) {
    box.upper.push_back(bounds[i].item<double>());
    box.lower.push_back(-box.upper.back());
  }
  return box;
}

}  // namespace

ControlNetworks::ControlNetworks(const Task& task, const SaldgSettings& settings)
    : task_(task),
      settings_(settings),
      random_(Purpose::batches, task.seed),
      box_(training_box(task, settings.uses_surrogate())),
      inputs_(box_, task.floats().dtype(at::kDouble)),
      controls_(task.game.info().controls, task.floats().dtype(at::kDouble)),
      actors_(task.action_sets(), settings.common.shape_for(box_.size()), settings.common.backend,
              RandomStream(Purpose::weights, task.seed), task.floats()) {}

void ControlNetworks::train(TrainingStage stage, const std::function<Tensor()>& draw_points,
                            Trainer& trainer) const {
  const Tensor signs =
      (2 * owned_controls(task_.game.info(), 0).to(at::kDouble) - 1).to(task_.device);
  stage.networks = actors_.networks();
  stage.batch = [&](const Batch& /*data*/) {
    const Tensor points = draw_points();
    Batch batch;
    batch.add("controls", controls_.from_unit(actors_(inputs_.to_unit(points).to(at::kFloat))));
    batch.add("slopes",
              signs * control_slopes(task_.game, points, batch["controls"].detach()).slice(1, 1));
    return batch;
  };
  // H is separable, so this has the gradient of H for one player and of -H for the other.
  stage.losses = {{"hamiltonian", 1, [](const Batch& batch) {
                     return (batch["slopes"] * batch["controls"]).unsqueeze(0).to(at::kFloat);
                   }}};
  trainer.run(stage);
}

void ControlNetworks::pretrain(Trainer& trainer) const {
  const GameInfo& info = task_.game.info();
  const auto doubles = task_.floats().dtype(at::kDouble);
  const BoxSampler states(info.domain, random_.fork(0), doubles);
  const BoxSampler points(box_, random_.fork(1), doubles);
  const Tensor step = trainer.clock().step();
  train(
      {.name = "controls", .schedule = settings_.common.schedule},
      [&] {
        return at::cat({embed(info, states.draw(settings_.batch, step)),
                        points.draw(settings_.batch, step).slice(1, info.size())},
                       1);
      },
      trainer);
}

void ControlNetworks::refit(const Tensor& points, double noise, Trainer& trainer) const {
  const int n = task_.game.info().size();
  const Tensor centres = points.to(task_.device);
  const Tensor spreads =
      noise * at::cat({inputs_.half_widths().narrow(0, 0, n).expand({points.size(0), n}),
                       centres.slice(1, n).norm(2, 1, true).expand({-1, n})},
                      1);
  const NormalSampler normal(2 * n, random_.fork(2), centres.options());
  const Tensor step = trainer.clock().step();
  train(
      {.name = "refit",
       .schedule = {.steps = settings_.refit_steps,
                    .learning_rate = settings_.common.schedule.learning_rate * std::sqrt(3 * noise),
                    .warmup_steps = 20}},
      [&] {
        const Tensor rows = draw_indices(settings_.batch, centres.size(0), random_.fork(3), step);
        return centres.index_select(0, rows).addcmul_(spreads.index_select(0, rows),
                                                      normal.draw(settings_.batch, step));
      },
      trainer);
}

ControlLaw ControlNetworks::law() const {
  const Tensor factors = controls_.half_widths().unsqueeze(1) / inputs_.half_widths();
  return [actors = actors_.frozen(), inputs = inputs_, controls = controls_,
          factors](const Tensor& points) {
    const Tensor scaled = inputs.to_unit(points.to(factors.device())).to(at::kFloat);
    const Tensor jets = at::cat({actors[0].jets(scaled), actors[1].jets(scaled)}, 1);
    return at::cat({controls.from_unit(values_of(jets)).unsqueeze(2), jets.slice(2, 1) * factors},
                   2);
  };
}

NamedTensors ControlNetworks::weights() const {
  NamedTensors tensors = layer_tensors("controls", actors_.networks());
  tensors["controls.inputs"] = stack_points({box_.lower, box_.upper});
  return tensors;
}

}  // namespace emp::zero_sum
