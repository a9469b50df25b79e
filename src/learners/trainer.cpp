#include "learners/trainer.hpp"

#include <algorithm>
#include <optional>
#include <ranges>
#include <stdexcept>
#include <utility>

#include <ATen/ops/cat.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/zeros.h>
#include <ATen/ops/zeros_like.h>
#include <fmt/format.h>
#include <torch/csrc/autograd/autograd.h>

#include "core/gpu.hpp"
#include "core/serial_torch.hpp"
#include "emp/core/errors.hpp"

namespace emp {
namespace {

/// Reading the losses waits for the device, so it is done only this often.
constexpr int steps_between_checks = 100;

constexpr std::string_view data_prefix = "data.";

/// Work that is repeated. On a GPU it runs eagerly at first, which does LibTorch's lazy set-up, and
/// from then on as one CUDA graph.
class Repeated {
 public:
  Repeated(const TrainingStage& stage, std::function<void()> work, bool is_captured)
      : stage_(stage), work_(std::move(work)), is_captured_(is_captured) {}

  void operator()() {
    if (is_captured_ && calls_ == eager_calls) capture();
    ++calls_;
    work_();
  }

 private:
  static constexpr int eager_calls = 3;

  void capture() {
    try {
      work_ = the_gpu().capture(work_);
    } catch (const std::exception& error) {
      throw std::runtime_error(fmt::format(
          "stage '{}' cannot be replayed. If a loss term of yours reads a number on the host, use "
          "--set training.cuda_graphs=false. The cause: {}",
          stage_.name, error.what()));
    }
  }

  const TrainingStage& stage_;
  std::function<void()> work_;
  bool is_captured_;
  int calls_ = 0;
};

std::vector<LossGroup::Term> terms_of(const TrainingStage& stage) {
  std::vector<LossGroup::Term> terms = stage.loss_group.terms;
  for (const LossTerm& term : stage.losses) terms.push_back({term.name, term.weight});
  return terms;
}

/// The optimiser's step on a stage's losses, and the history of those losses.
class GradientDescent {
 public:
  GradientDescent(const TrainingStage& stage, const TrainerOptions& options, ScheduleClock& clock)
      : stage_(stage),
        terms_(terms_of(stage)),
        reduction_(options.reduction),
        clock_(clock),
        learning_rate_(clock.learning_rate()),
        optimiser_(stage.networks, stage.variables, stage.rate_factors, options.optimiser,
                   stage.input_maps),
        history_(at::zeros({stage.schedule.steps, std::ssize(terms_)}, learning_rate_.options())) {}

  void refresh() {
    Batch fresh = stage_.refresh();
    if (history_.is_cpu()) {
      data_ = std::move(fresh);
      return;
    }
    // A replayed step reads the addresses that it saw when it was recorded.
    for (const auto& [name, tensor] : fresh) {
      if (data_.has(name)) {
        data_[name].copy_(tensor);
      } else {
        data_.add(name, tensor.clone());
      }
    }
  }

  void step() {
    const Minibatches minibatches =
        stage_.minibatches ? stage_.minibatches(data_)
                           : Minibatches{[batch = stage_.batch(data_)] { return batch; }};
    if (!weights_.defined()) count_rows(minibatches);
    std::vector<LossGradient> parts(minibatches.size());
    for_each_part(history_, std::ssize(minibatches),
                  [&](int64_t i) { parts[i] = loss_gradient(minibatches[i]()); });
    LossGradient& whole = parts.front();
    for (const LossGradient& minibatch : parts | std::views::drop(1)) {
      whole.totals.add_(minibatch.totals);
      for (std::size_t i = 0; i < whole.gradients.size(); ++i)
        whole.gradients[i].add_(minibatch.gradients[i]);
    }
    optimiser_.step(whole.gradients, learning_rate_);
    clock_.tick(1, whole.totals, history_);
  }

  /// What outlasts the stage.
  NamedTensors results() const {
    NamedTensors tensors = stage_.memory;
    for (int i = 0; const Tensor& parameters : optimiser_.parameters())
      tensors[fmt::format("parameters.{}", i++)] = parameters.detach();
    return tensors;
  }

  /// That, and all else that the next step reads. Of the history, only [begin, end) is still
  /// needed.
  NamedTensors state(int begin, int end) const {
    NamedTensors tensors = results();
    tensors.merge(optimiser_.memory());
    tensors["history"] = history_.slice(0, begin, end);
    for (const auto& [name, tensor] : data_) tensors[std::string(data_prefix) + name] = tensor;
    return tensors;
  }

  /// Takes up `state` or `results` as they were after `done` steps.
  void restore(const NamedTensors& saved, int logged, int done) {
    for (const auto& [name, target] :
         done < stage_.schedule.steps ? state(logged, done) : results()) {
      const auto source = saved.find(name);
      if (source == saved.end() || source->second.sizes() != target.sizes())
        throw InputError(fmt::format("the checkpoint does not fit stage '{}'", stage_.name));
      target.copy_(source->second);
    }
    for (const auto& [name, tensor] : saved) {
      if (name.starts_with(data_prefix))
        data_.add(name.substr(data_prefix.size()), tensor.to(history_.device()));
    }
  }

  /// Throws if anything in steps [begin, end) is not finite.
  void check_finite(int begin, int end) const {
    const Tensor faults = history_.slice(0, begin, end).cpu().isfinite().logical_not().nonzero();
    if (faults.size(0) > 0) {
      fail(fmt::format("the loss '{}' is", terms_[faults[0][1].item<int>()].name),
           begin + faults[0][0].item<int>() + 1);
    }
    for (const Tensor& parameter : optimiser_.parameters()) {
      if (!parameter.isfinite().all().item<bool>()) fail("the weights are", end);
    }
  }

  /// Each loss over steps [begin, end): its mean error, and what it adds to the objective.
  NamedNumbers figures(int begin, int end) const {
    const Tensor sums = history_.slice(0, begin, end).cpu().mean(0);
    const Tensor weights = row_weights();
    NamedNumbers result;
    for (int64_t i = 0; i < sums.size(0); ++i) {
      const auto sum = sums[i].item<double>();
      result.emplace_back(terms_[i].name, sum / rows_[i]);
      result.emplace_back(terms_[i].name + "_weighted", sum * weights[i].item<double>());
    }
    return result;
  }

 private:
  struct LossGradient {
    Tensor totals;                  ///< Each loss, summed over the rows.
    std::vector<Tensor> gradients;  ///< Of the objective.
  };

  LossGradient loss_gradient(const Batch& batch) const {
    std::vector<Tensor> sums;
    if (stage_.loss_group.totals) sums.push_back(stage_.loss_group.totals(batch));
    for (const LossTerm& term : stage_.losses) sums.push_back(term.errors(batch).sum().view(1));
    const Tensor totals = sums.size() == 1 ? sums.front() : at::cat(sums);
    std::vector<Tensor> gradients =
        torch::autograd::grad({totals}, optimiser_.parameters(), {weights_}, /*retain_graph=*/false,
                              /*create_graph=*/false, /*allow_unused=*/true);
    for (std::size_t i = 0; i < gradients.size(); ++i) {
      if (!gradients[i].defined()) gradients[i] = at::zeros_like(optimiser_.parameters()[i]);
    }
    return {totals.detach(), std::move(gradients)};
  }

  void count_rows(const Minibatches& minibatches) {
    const std::size_t grouped = stage_.loss_group.terms.size();
    rows_.resize(terms_.size());
    for (const auto& minibatch : minibatches) {
      const Batch batch = minibatch();
      for (std::size_t i = 0; i < grouped; ++i)
        rows_[i] += static_cast<double>(stage_.loss_group.count_rows(batch, i));
      for (std::size_t i = grouped; i < rows_.size(); ++i) {
        const Tensor errors = stage_.losses[i - grouped].errors(batch);
        rows_[i] += static_cast<double>(errors.size(0) * errors.size(1));
      }
    }
    weights_ = row_weights().to(history_.options());
  }

  Tensor row_weights() const {
    std::vector<double> weights;
    weights.reserve(rows_.size());
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      weights.push_back(terms_[i].weight / (reduction_ == Reduction::mean ? rows_[i] : 1));
    }
    return to_tensor(weights);
  }

  [[noreturn]] void fail(const std::string& subject, int step) const {
    throw std::runtime_error(
        fmt::format("{} not finite at step {} of stage '{}'. Lower the learning rate, or look for "
                    "a NaN in the game",
                    subject, step, stage_.name));
  }

  const TrainingStage& stage_;
  std::vector<LossGroup::Term> terms_;
  Reduction reduction_;
  ScheduleClock& clock_;
  Tensor learning_rate_;
  Optimiser optimiser_;
  Batch data_;
  Tensor history_;
  std::vector<double> rows_;
  Tensor weights_;
};

}  // namespace

Trainer::Trainer(const TrainerOptions& options, const at::TensorOptions& tensors,
                 int64_t total_steps, Checkpoint& checkpoint)
    : options_(options),
      clock_(tensors),
      progress_("training", total_steps),
      checkpoint_(checkpoint) {}

void Trainer::run(const TrainingStage& stage) {
  if (stage.schedule.steps == 0) return;
  if (!clock_.step().is_cpu()) {
    the_gpu().on_side_stream([&] { run_steps(stage); });
    return;
  }
  std::optional<SerialTorch> serial_torch;
  if (!std::ranges::contains(stage.networks, Backend::reference, &Mlp::backend))
    serial_torch.emplace();
  run_steps(stage);
}

void Trainer::run_steps(const TrainingStage& stage) {
  const int steps = stage.schedule.steps;
  clock_.start(stage.schedule);
  GradientDescent descent(stage, options_, clock_);
  const bool is_captured = options_.cuda_graphs && !clock_.step().is_cpu();
  Repeated refresh(stage, [&] { descent.refresh(); }, is_captured);
  Repeated step(stage, [&] { descent.step(); }, is_captured);
  const std::string name = fmt::format("stage{}", stages_++);
  int done = 0;
  const auto logged = [&] { return done - done % options_.log_every; };
  if (const NamedTensors saved = checkpoint_.recall(name); !saved.empty()) {
    done = saved.at("position")[0].item<int>();
    log_rows_ = saved.at("position")[1].item<int64_t>();
    descent.restore(saved, logged(), done);
    clock_.tick(done);
    step_ += done;
    progress_.skip(done);
  }
  int checked = done;
  const auto check = [&] { descent.check_finite(std::exchange(checked, done), done); };
  const auto keep = [&] {
    check();
    NamedTensors tensors = done < steps ? descent.state(logged(), done) : descent.results();
    tensors["position"] = at::tensor({int64_t{done}, log_rows_});
    checkpoint_.keep(name, tensors);
  };

  while (done < steps) {
    if (stage.refresh && done % stage.refresh_every == 0) refresh();
    step();
    const int unlogged = logged();
    ++done;
    ++step_;
    progress_.advance(1, stage.name);
    if (done == logged() || done == steps) {
      check();
      NamedNumbers figures = descent.figures(unlogged, done);
      if (stage.validate) std::ranges::move(stage.validate(), std::back_inserter(figures));
      record(stage.name, std::move(figures));
    } else if (done % steps_between_checks == 0) {
      check();
    }
    checkpoint_.save_if_due(keep);
  }
  keep();
}

void Trainer::record(const std::string& stage, NamedNumbers figures) {
  if (log_rows_++ < std::ssize(checkpoint_.log)) return;
  checkpoint_.log.push_back({stage, step_, checkpoint_.seconds(), std::move(figures)});
}

}  // namespace emp
