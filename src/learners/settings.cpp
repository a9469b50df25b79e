#include "emp/learners/settings.hpp"

namespace emp {

void bind_network(const Binder& section, MlpShape& shape, Backend& backend) {
  section("width", shape.width, {1, 2048});
  section("depth", shape.depth, {1, 64});
  section("activation", shape.activation,
          std::vector<std::string>(activation_names.begin(), activation_names.end()));
  section("adaptive_slope", shape.adaptive_slope);
  section("backend", backend, {"fused", "reference"});
}

void bind_descent(const Binder& section, Schedule& schedule, TrainerOptions& loop) {
  section("steps", schedule.steps, step_count);
  section("learning_rate", schedule.learning_rate, positive);
  section("final_learning_rate", schedule.final_learning_rate, non_negative);
  section("warmup_steps", schedule.warmup_steps, step_count);
  section("optimiser", loop.optimiser.kind, {"adam", "muon"});
  section("muon_rate", loop.optimiser.muon_rate, positive);
  section("beta2", loop.optimiser.beta2, {0, 0.999999});
  section("max_gradient_norm", loop.optimiser.max_gradient_norm, non_negative);
  section("log_every", loop.log_every, some_steps);
  section("cuda_graphs", loop.cuda_graphs);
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
