#include "learners/saldg/adam_fit.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/full.h>
#include <ATen/ops/where.h>

#include "learners/sampling.hpp"
#include "nets/pullback.hpp"

namespace emp::zero_sum {
namespace {

constexpr double final_time_rate = 3;
/// Adam's first full steps would throw the path onto another extremal's branch.
constexpr int warmup_steps = 200;

/// y = the guess + (τ N_s, N_λ).
class Networks {
 public:
  Networks(const PontryaginConditions& conditions, const Guess& guess, const RandomStream& random,
           const at::TensorOptions& floats)
      : outputs(guess.first.size(0),
                {.width = conditions.settings.width, .depth = 2, .adaptive_slope = false},
                conditions.settings.common.backend, random, floats),
        log_final_time(at::full(1, std::log(guess.final_time), floats).requires_grad_()),
        conditions_(conditions),
        first_(guess.first.to(floats.device())),
        slope_(conditions.slope(guess).to(floats.device())),
        is_state_(at::arange(first_.size(0), floats) < conditions.game.info().size()) {
    for (const Mlp& head : outputs.heads())
      layer_views(head.shape(), head.parameters().detach()).back().weights.mul_(0.1);
  }

  /// y and dy/dτ at a column of τ.
  std::pair<Tensor, Tensor> at(const Tensor& times) const {
    const std::vector<Tensor> jets = outputs.jets(2 * times - 1).unbind(2);
    const Tensor factors = at::where(is_state_, times, 1);
    return {first_.addcmul(times, slope_).addcmul(factors, jets[0]),
            slope_.addcmul(factors, jets[1], 2).addcmul(is_state_, jets[0])};
  }

  /// At a column of τ, and then at the end of play.
  Tensor residuals(const Tensor& times) const {
    const Tensor final_time = log_final_time.exp();
    const bool is_fixed = conditions_.has_fixed_horizon();
    const Tensor span =
        is_fixed ? final_time.new_full(1, conditions_.settings.horizon) : final_time;
    const Tensor end = is_fixed ? final_time / span : final_time.new_ones(1);
    const Tensor nodes = at::cat({times, end.unsqueeze(1)});
    const auto [points, rates] = at(nodes.detach());
    // The networks' inputs are outside autograd, so the end's node enters as a shift of zero.
    const Tensor moved = is_fixed ? points.addcmul(rates.detach(), nodes - nodes.detach()) : points;
    return (point_terms(moved) + PontryaginConditions::rate_terms(rates / span)).to(at::kFloat);
  }

  MultiMlp outputs;
  Tensor log_final_time;

 private:
  /// The game's part of the residuals, with its kernels' own derivatives.
  Tensor point_terms(const Tensor& points) const {
    const Tensor jets = conditions_.jets(points.detach());
    const Tensor terms = values_of(jets).clone();
    if (is_tracked(points)) {
      attach_pullback(terms, points, [slopes = jets.slice(2, 1)](const Tensor& by_terms) {
        return (slopes * by_terms.unsqueeze(2)).sum(1);
      });
    }
    return terms;
  }

  const PontryaginConditions& conditions_;
  Tensor first_;
  Tensor slope_;
  Tensor is_state_;
};

Path train(const PontryaginConditions& conditions, const Guess& guess, const RandomStream& random,
           Trainer& trainer) {
  const SaldgSettings& settings = conditions.settings;
  const at::TensorOptions floats = trainer.clock().window().options();
  const Networks networks(conditions, guess, random.fork(0), floats);
  const BoxSampler times({{0}, {1}}, random.fork(1), floats);
  const auto draw_batch = [&](const Batch& /*data*/) {
    const std::vector<Tensor> squares =
        networks.residuals(times.draw(settings.nodes, trainer.clock().step()))
            .square()
            .unsqueeze(0)
            .split_with_sizes({settings.nodes, 1}, 1);
    // A longer play lowers residuals that are per second, and so leads to a slower extremal. They
    // are therefore per unit of τ at first. That has a bias of its own, and is faded out.
    const Tensor stretch = networks.log_final_time - std::log(guess.final_time);
    const Tensor power = (1 - trainer.clock().window()) * (conditions.has_fixed_horizon() ? 0 : 2);
    Batch batch;
    batch.add("pontryagin", squares[0] * (power * stretch).exp());
    batch.add("boundary", squares[1]);
    return batch;
  };
  TrainingStage stage{
      .name = "pontryagin",
      .schedule = {.steps = settings.adam_steps,
                   .learning_rate = settings.adam_rate,
                   .warmup_steps = warmup_steps,
                   .window_steps = settings.adam_steps / 3},
      .networks = networks.outputs.heads(),
      .variables = {networks.log_final_time},
      .batch = draw_batch,
      .losses = {{"pontryagin", 1, [](const Batch& batch) { return batch["pontryagin"]; }},
                 {"boundary", settings.boundary_weight,
                  [](const Batch& batch) { return batch["boundary"]; }}}};
  stage.rate_factors.resize(stage.networks.size(), at::full({}, 1, floats));
  stage.rate_factors.push_back(at::full({}, final_time_rate, floats));
  trainer.run(stage);

  const c10::NoGradGuard no_autograd;
  const Tensor fresh = (at::arange(path_samples, floats).unsqueeze(1) + 0.5) / path_samples;
  const Tensor errors = networks.residuals(fresh).square().sum(1);
  return conditions.accept((errors.slice(0, 0, -1).mean() + errors[-1]).item<double>(),
                           networks.log_final_time.exp().item<double>(), [&](const Tensor& at) {
                             return networks.at(at.unsqueeze(1).to(floats)).first;
                           });
}

}  // namespace

Path fit_by_adam(const PontryaginConditions& conditions, const Tensor& start,
                 const RandomStream& random, Trainer& trainer) {
  const SaldgSettings& settings = conditions.settings;
  return first_to_converge(settings.attempts, [&](int attempt) {
    return train(conditions,
                 make_guess(conditions.game, start, settings.uses_surrogate(), attempt, random),
                 random.fork(attempt).fork(0), trainer);
  });
}

}  // namespace emp::zero_sum
