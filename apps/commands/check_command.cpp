// emp_check: the checks of every run, and those that need the game's equilibria.

#include <ATen/TensorOperators.h>
#include <ATen/ops/linspace.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "commands/command_support.hpp"
#include "core/device.hpp"
#include "emp/sim/opponents.hpp"
#include "eval/judgement.hpp"
#include "eval/statistics.hpp"
#include "games/checks.hpp"
#include "run/experiment.hpp"
#include "run/zero_sum/experiment.hpp"

namespace emp {
namespace {

using Level = Finding::Level;

constexpr int64_t num_starts = 48;

/// What would make a run's verdict doubtful is advice, and what would fail it is a fault.
Level level_of(const Limits& limits, double size) { return static_cast<Level>(limits.judge(size)); }

Finding check_solver(int64_t solved, int64_t starts, std::string_view remedy) {
  const std::string text =
      fmt::format("the BVP solver converges from {} of {} starts", solved, starts);
  const Level level =
      level_of(unsolved_limits, 1 - static_cast<double>(solved) / static_cast<double>(starts));
  return {"Ground truth", level, level == Level::fine ? text : fmt::format("{}. {}", text, remedy)};
}

/// `states` are those of equilibria: [N, x].
Finding check_domain(const GameInfo& info, const Tensor& states) {
  const double share = average(is_outside_domain(info, states));
  const Level level = level_of(outside_domain_limits, share);
  if (level == Level::fine) return {"Domain", Level::fine, "holds the equilibria"};
  std::vector<std::string> wider;
  for (int i = 0; i < info.num_states(); ++i) {
    const auto lower = states.select(1, i).min().item<double>();
    const auto upper = states.select(1, i).max().item<double>();
    if (info.is_periodic[i] || (lower >= info.domain.lower[i] && upper <= info.domain.upper[i]))
      continue;
    const double margin = 0.05 * (upper - lower);
    wider.push_back(fmt::format("{}: [{:.3g}, {:.3g}]", info.state_names[i],
                                std::min(lower - margin, info.domain.lower[i]),
                                std::max(upper + margin, info.domain.upper[i])));
  }
  return {
      "Domain", level,
      fmt::format("{:.0f}% of the equilibria's states are outside it. Widen game.domain to {{{}}}",
                  100 * share, fmt::join(wider, ", "))};
}

/// From the least gaps [N] at the starts, in the equilibria, and with both players idle.
Finding check_constraint(const std::string& name, double scale, const Tensor& at_starts,
                         const Tensor& solved, const Tensor& idle) {
  const std::string check = fmt::format("Constraint '{}'", name);
  const double at_once = average(at_starts <= 0);
  if (at_once > 0) {
    return {check, at_once > 0.5 ? Level::fault : Level::advice,
            fmt::format("{:.0f}% of the starts already violate it. Move game.starts, or check that "
                        "a positive gap means safe",
                        100 * at_once)};
  }
  const double violated = average(solved <= 0);
  if (const Level level = level_of(colliding_equilibria_limits, violated); level != Level::fine) {
    return {check, level,
            fmt::format("is too often active: {:.0f}% of the equilibria violate it. Widen "
                        "game.controls, move game.starts, "
                        "or raise game.penalty_weight",
                        100 * violated)};
  }
  // Beyond two scales the default penalty is under a ten-thousandth of its weight.
  const double active = average(solved < 2 * scale);
  if (active == 0 && count(idle <= 0) == 0) {
    return {
        check, Level::advice,
        fmt::format(
            "is never active: the least gap is {:.3g}. Move game.starts toward it, or remove it",
            solved.min().item<double>())};
  }
  return {check, Level::fine,
          fmt::format("is active in {:.0f}% of the equilibria, and violated in {:.0f}%",
                      100 * active, 100 * violated)};
}

std::vector<Finding> check(const Experiment& experiment) {
  const Game& game = *experiment.game;
  const GameInfo& info = game.info();
  std::vector<Finding> findings = quick_checks(game);
  if (findings.front().level != Level::fault) findings.push_back(check_derivatives(game));
  if (std::ranges::contains(findings, Level::fault, &Finding::level)) return findings;
  findings.push_back(
      {"Units", Level::fine,
       fmt::format("defaults are scaled by {:g} in time and {:g} in cost, with gap scales [{:g}]",
                   info.units.time, info.units.cost, fmt::join(info.units.gaps, ", "))});

  const Tensor starts = sample_box(info.starts, RandomStream(Purpose::checks), num_starts);
  const TimeGrid grid = experiment.evaluation.grid(info);
  const Trajectories idle = simulate(game, self_play(constant_opponent(game)), starts, grid);
  const Tensor idle_gaps = least_gaps(game, idle).amin(0);
  Trajectories played = idle;
  if (experiment.learning.reach) return findings;  // Unsafe starts are what it looks for.
  if (experiment.evaluation.ground_truth) {
    const Solutions solutions = solve_starts(info, *experiment.truth.solver, starts);
    const Tensor solved = solutions.is_solved().nonzero().flatten();
    findings.push_back(check_solver(
        solved.size(0), num_starts,
        "Give the game `guesses`, raise game.gap_scales, or set evaluation.ground_truth to false"));
    if (solved.size(0) == 0) return findings;
    played.states = solutions.states.index_select(0, solved).transpose(0, 1).contiguous();
    played.grid =
        TimeGrid::covering(info.horizon, experiment.bvp.sample_period, experiment.bvp.check_step);
    played.controls =
        solutions.controls.index_select(0, solved).transpose(0, 1).slice(0, 0, -1).contiguous();
    played.times = at::linspace(0, info.horizon, played.states.size(0), at::kDouble)
                       .unsqueeze(1)
                       .repeat({1, solved.size(0)});
  }
  const States nodes{played.times.flatten(), played.states.flatten(0, 1)};
  findings.push_back(check_domain(info, nodes.values));
  const Tensor first_gaps = gaps(game, idle.nodes(0, 1));
  const Tensor solved_gaps = least_gaps(game, played).amin(0);
  for (int k = 0; k < info.num_constraints(); ++k) {
    findings.push_back(check_constraint(info.constraint_names[k], info.units.gaps[k],
                                        first_gaps.select(1, k), solved_gaps.select(1, k),
                                        idle_gaps.select(1, k)));
  }
  return findings;
}

std::vector<Finding> check(const zero_sum::Experiment& experiment) {
  const zero_sum::Game& game = *experiment.game;
  const std::string fault = game.start_fault(game.info().start);
  const Tensor starts =
      embed(game.info(), feasible_starts(game, RandomStream(Purpose::checks), num_starts));
  const auto solved = std::ranges::count_if(solve_bvps(game, experiment.bvp, starts),
                                            &zero_sum::Path::has_converged);
  return {{"Numbers", Level::fine, "are finite on the domain"},
          {"Controls", Level::fine, "beat a brute-force search"},
          fault.empty() ? Finding{"Start", Level::fine, "is feasible"}
                        : Finding{"Start", Level::fault, fault + ". Move game.start"},
          check_solver(solved, num_starts,
                       "Narrow game.starts, or give the game `start_fault` for starts that have no "
                       "equilibrium")};
}

}  // namespace

CommandResult check_config(const CommandOptions& options) {
  use_threads(options.threads);
  const Config config = read_config(options);
  CommandResult outcome;
  for (const Finding& finding : is_zero_sum(config) ? check(zero_sum::Experiment::from(config))
                                                    : check(Experiment::unchecked(config))) {
    constexpr std::array marks{"ok", "advice", "FAULT"};
    outcome.text += fmt::format("{:<8}{}: {}.\n", marks.at(static_cast<std::size_t>(finding.level)),
                                finding.check, finding.text);
    if (finding.level == Level::fault) outcome.status = bad_input;
  }
  return outcome;
}

}  // namespace emp
