#include "emp/learners/saldg/learner.hpp"

#include <fmt/format.h>

#include "core/serial_torch.hpp"
#include "learners/saldg/adam_fit.hpp"
#include "learners/saldg/control_networks.hpp"
#include "learners/saldg/feedback.hpp"
#include "learners/saldg/marquardt.hpp"

namespace emp::zero_sum {
namespace {

/// Starts between checkpoints.
constexpr int64_t starts_a_part = 64;

int64_t total_steps(const Task& task, const SaldgSettings& settings) {
  const bool is_learned = settings.controls == Controls::learned;
  const int64_t refits = is_learned ? settings.refits : 0;
  return (is_learned ? settings.common.schedule.steps : 0) + refits * settings.refit_steps +
         (settings.fit == Fit::adam ? (1 + refits) * task.starts.size(0) * settings.adam_steps
                                    : 0) +
         (task.wants_feedback ? settings.feedback_steps : 0);
}

/// Solves from every start. `earlier` is empty, or holds the solutions before a refit.
std::vector<Path> solve_all(const Task& task, const Conditions& conditions, int round,
                            const std::vector<Path>& earlier, Trainer& trainer,
                            Checkpoint& checkpoint) {
  const int64_t count = task.starts.size(0);
  const auto random = [&](int64_t i) { return RandomStream(Purpose::restarts, task.seed).fork(i); };
  std::vector<Path> paths;
  paths.reserve(count);
  if (conditions.settings.fit == Fit::adam) {
    for (int64_t i = 0; i < count; ++i)
      paths.push_back(fit_by_adam(conditions, task.starts[i], random(i), trainer));
    return paths;
  }

  const SerialTorch serial_torch;
  const MarquardtFit fit(conditions, task.device);
  Progress progress("solving", count);
  for (int64_t first = 0; first < count; first += starts_a_part) {
    const auto solve_part = [&] {
      std::vector<Path> part(std::min(starts_a_part, count - first));
      const auto solve_one = [&](int64_t k) {
        const int64_t i = first + k;
        if (!earlier.empty() && earlier[i].has_converged())
          part[k] = fit.polish(task.starts[i], earlier[i]);
        if (!part[k].has_converged()) part[k] = fit.solve(task.starts[i], random(i));
        progress.advance();
      };
      if (task.device.is_cpu()) {
        parallel_jobs(std::ssize(part), solve_one);
      } else {
        for (int64_t k = 0; k < std::ssize(part); ++k) solve_one(k);
      }
      return to_tensors(part);
    };
    std::ranges::move(
        to_paths(checkpoint.remember(fmt::format("paths{}.{}", round, first), solve_part)),
        std::back_inserter(paths));
  }
  return paths;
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
