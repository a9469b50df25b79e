#include "learners/saldg/learner.hpp"

#include <fmt/format.h>

#include "core/serial_torch.hpp"
#include "learners/saldg/adam_fit.hpp"
#include "learners/saldg/control_networks.hpp"
#include "learners/saldg/feedback.hpp"
#include "learners/saldg/marquardt.hpp"
#include "learners/saldg/solve_each.hpp"

namespace emp::zero_sum {
namespace {

int64_t total_steps(const Task& task, const SaldgSettings& settings) {
  const bool is_learned = settings.controls == Controls::learned;
  const int64_t refits = is_learned ? settings.refits : 0;
  return (is_learned ? settings.common.schedule.steps : 0) + refits * settings.refit_steps +
         (settings.fit == Fit::adam ? (1 + refits) * task.starts.size(0) * settings.adam_steps
                                    : 0) +
         (task.wants_feedback ? settings.feedback_steps : 0);
}

/// Solves from every start. `earlier` is empty, or holds the solutions before a refit.
std::vector<Path> solve_all(const Task& task, const PontryaginConditions& conditions, int round,
                            const std::vector<Path>& earlier, Trainer& trainer,
                            Checkpoint& checkpoint) {
  const int64_t count = task.starts.size(0);
  const auto random = [&](int64_t i) { return RandomStream(Purpose::restarts, task.seed).fork(i); };
  if (conditions.settings.fit == Fit::adam) {
    std::vector<Path> paths;
    paths.reserve(count);
    for (int64_t i = 0; i < count; ++i)
      paths.push_back(fit_by_adam(conditions, task.starts[i], random(i), trainer));
    return paths;
  }

  const SerialTorch serial_torch;
  const MarquardtFit fit(conditions, task.device);
  const auto solve_one = [&](int64_t i) {
    if (!earlier.empty() && earlier[i].has_converged()) {
      if (Path path = fit.polish(task.starts[i], earlier[i]); path.has_converged()) return path;
    }
    return fit.solve(task.starts[i], random(i));
  };
  return solve_each(count, solve_one, task.device, checkpoint, fmt::format("paths{}", round));
}

}  // namespace

ActionSets Task::action_sets() const {
  const GameInfo& info = game.info();
  return {ActionSet{info.num_controls(0), info.control_sets[0]},
          ActionSet{info.num_controls(1), info.control_sets[1]}};
}

Learned learn(const Task& task, const SaldgSettings& settings, Checkpoint& checkpoint) {
  Trainer trainer(settings.common.loop, task.floats(), total_steps(task, settings), checkpoint);
  Learned learned;
  const auto solve = [&](ControlLaw law, int round) {
    learned.paths = solve_all(task, {task.game, settings, std::move(law)}, round, learned.paths,
                              trainer, checkpoint);
  };

  if (settings.controls == Controls::exact) {
    solve(exact_controls(task.game), 0);
  } else {
    const ControlNetworks controls(task, settings);
    controls.pretrain(trainer);
    solve(controls.law(), 0);
    // The residual does not show the controls' error, so they are refitted ever closer to the
    // paths.
    double noise = 0.03;
    for (int round = 1; round <= settings.refits; ++round, noise /= 5) {
      const Tensor points = converged_points(learned.paths);
      if (!points.defined()) break;
      controls.refit(points, noise, trainer);
      solve(controls.law(), round);
    }
    learned.weights = controls.weights();
  }
  if (task.wants_feedback) fit_feedback(task, settings, trainer, learned);
  return learned;
}

}  // namespace emp::zero_sum
