#include "learners/settings.hpp"

namespace emp {

void bind_network(const Binder& section, MlpShape& shape, Backend& backend) {
  section("width", shape.width, {1, 2048},
          "The width of each hidden layer. It costs as much time as the next multiple of 32.");
  section("depth", shape.depth, {1, 64}, "The number of hidden layers.");
  section("activation", shape.activation,
          std::vector<std::string>(activation_names.begin(), activation_names.end()),
          "The hidden layers' function.");
  section("adaptive_slope", shape.adaptive_slope,
          "Whether each layer has a trained factor before its activation.");
  section("backend", backend, {"fused", "reference"},
          "Whether the networks learn on the fused kernels, or on plain LibTorch autograd.");
}

void bind_descent(const Binder& section, Schedule& schedule, TrainerOptions& loop) {
  section("steps", schedule.steps, step_count, "The number of optimiser steps in the main stage.");
  section("learning_rate", schedule.learning_rate, positive,
          "The learning rate after the warm-up. It falls linearly from there.");
  section("final_learning_rate", schedule.final_learning_rate, non_negative,
          "The learning rate at the last step.");
  section("warmup_steps", schedule.warmup_steps, step_count,
          "The number of steps over which the learning rate rises from zero.");
  section("optimiser", loop.optimiser.kind, {"adam", "muon"},
          "Adam, or Muon for the square matrices and Adam for the rest.");
  section("muon_rate", loop.optimiser.muon_rate, positive,
          "Muon's learning rate as a multiple of Adam's.");
  section("beta2", loop.optimiser.beta2, {0, 0.999999}, "The decay of Adam's second moment.");
  section("max_gradient_norm", loop.optimiser.max_gradient_norm, non_negative,
          "The length to which each network's gradient is cut. 0 sets no limit.");
  section("log_every", loop.log_every, some_steps,
          "The number of steps between two rows of `log.csv`.");
  section("cuda_graphs", loop.cuda_graphs, "Whether a GPU records a step once and replays it.");
}

MlpShape CommonSettings::shape_for(int64_t inputs) const {
  MlpShape sized = shape;
  sized.inputs = static_cast<int>(inputs);
  return sized;
}

void CommonSettings::parameters(const Binder& bind) {
  bind_network(bind.section("network"), shape, backend);
  bind_descent(bind.section("training"), schedule, loop);
}

}  // namespace emp
