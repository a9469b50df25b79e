#include "eval/zero_sum/scores.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/stack.h>
#include <fmt/format.h>

#include "emp/games/batched.hpp"
#include "eval/statistics.hpp"
#include "eval/zero_sum/verdict.hpp"

namespace emp::zero_sum {
namespace {

constexpr std::array error_names{"final_time_error", "payoff_error", "path_error"};

/// The mean error of each control in a box, and of the direction of those on a sphere in radians.
Json control_errors(const GameInfo& info, const Tensor& played, const Tensor& optimal) {
  Json errors;
  const Tensor differences = (played - optimal).abs();
  for (int k = 0; k < info.num_controls(); ++k) {
    const int player = info.control_owners[k];
    if (info.control_sets.at(player) != ControlSet::sphere) {
      errors[info.control_names[k]] = average(differences.select(1, k));
    } else if (k == info.first_control(player)) {
      const Tensor chords = differences.narrow(1, k, info.num_controls(player)).norm(2, 1);
      errors[fmt::format("heading_{}", player + 1)] = average(2 * (chords / 2).clamp_max(1).asin());
    }
  }
  return errors;
}

/// The larger of the payoff's and the final time's errors, as shares of the truth's.
double relative_error(const Game& game, const Path& path, const Path& truth) {
  // A payoff may happen to be near zero, so its change along the path sets a least size.
  const Tensor payoffs = values_of(ends(game, truth.points)).select(1, -1);
  const double size =
      std::max({std::abs(truth.payoff), (payoffs.max() - payoffs.min()).item<double>() / 10, 1e-9});
  return std::max(std::abs(path.payoff - truth.payoff) / size,
                  std::abs(path.final_time / truth.final_time - 1));
}

/// `losses` are what the policy gives away against the game's value.
Json describe(const Tensor& losses, const Plays& plays) {
  return {{"mean", average(losses)},
          {"p95", losses.quantile(0.95).item<double>()},
          {"max", losses.max().item<double>()},
          {"timed_out", count(~plays.has_ended)}};
}

}  // namespace

void EvaluationSettings::parameters(const Binder& bind) {
  bind("ground_truth", ground_truth, "Whether the results are compared with collocation.");
  bind("starts", starts, {1, 2e4},
       "The number of fresh starts that a feedback policy is played from.");
  timing.parameters(bind);
  bind("deviation", deviation, non_negative,
       "The size of the deviating opponent's error, in half widths of its controls.");
  if (starts * timing.time_limit / timing.period > 2e7)
    bind.refuse("period", "gives more than the limit of 20 million steps over all starts");
}

Json score_path(const Game& game, const Path& path, const Path& truth) {
  Json score{{"status", name_of(path.status)}};
  // A failed fit's numbers are no result. Play that timed out did happen.
  if (path.has_converged() || path.status == PathStatus::timed_out) {
    score["final_time"] = path.final_time;
    score["payoff"] = path.payoff;
    const Tensor diagnostics = verdicts(game, path.points, path.controls).mean(0);
    for (int k = 1; const std::string& name : game.info().diagnostic_names)
      score[name] = diagnostics[k++].item<double>();
    if (truth.has_converged()) {
      const Tensor offsets = (path.points - truth.points).narrow(1, 0, game.info().size());
      score["final_time_error"] = std::abs(path.final_time - truth.final_time);
      score["payoff_error"] = std::abs(path.payoff - truth.payoff);
      score["path_error"] = offsets.norm(2, 1).max().item<double>();
      score["relative_error"] = relative_error(game, path, truth);
    }
  }
  score.update(
      {{"residual", path.residual}, {"attempts", path.attempts}, {"seconds", path.seconds}});
  return score;
}

Json summarise(const GameInfo& info, const std::vector<Json>& scores) {
  const auto column = [&](const std::string& name) {
    std::vector<double> numbers;
    for (const Json& score : scores) {
      if (score.contains(name)) numbers.push_back(score[name]);
    }
    return to_tensor(numbers, std::ssize(numbers));
  };
  const Json& first = scores.front();
  Json summary{{"status", first["status"]},
               {"final_time", first.value("final_time", Json())},
               {"payoff", first.value("payoff", Json())},
               {"starts", scores.size()},
               {"statuses", Json::object()},
               {"compared", column("path_error").size(0)}};
  for (const Json& score : scores) {
    const auto status = score["status"].get<std::string>();
    summary["statuses"][status] = summary["statuses"].value(status, 0) + 1;
  }
  for (const std::string name : error_names)
    summary[name] = column(name).size(0) > 0 ? Json(column(name).max().item<double>()) : Json();
  summary["inexact"] = count(~(column("relative_error") <= error_limits.doubtful));
  summary["far_off"] = count(~(column("relative_error") <= error_limits.failed));
  summary["diagnostics"] = Json::object();
  for (const std::string& name : info.diagnostic_names)
    summary["diagnostics"][name] = average(column(name));
  summary["seconds_a_start"] = average(column("seconds"));
  return summary;
}

Json score_feedback(const Game& game, const Strategy& policy, const EvaluationSettings& settings,
                    const BvpSettings& bvp) {
  const GameInfo& info = game.info();
  const Tensor drawn =
      embed(info, feasible_starts(game, RandomStream(Purpose::test), settings.starts));
  std::vector<Tensor> states;
  std::vector<Tensor> controls;
  std::vector<double> payoffs;
  for (const Path& path : solve_bvps(game, bvp, drawn)) {
    if (!path.has_converged()) continue;
    states.push_back(path.points.narrow(1, 0, info.size()));
    controls.push_back(path.controls);
    payoffs.push_back(path.payoff);
  }
  Json score{{"starts", payoffs.size()}, {"unsolved", settings.starts - std::ssize(payoffs)}};
  if (payoffs.empty()) return score;
  score["control_mae"] = control_errors(info, policy(at::cat(states)), at::cat(controls));

  const Tensor starts = at::stack(states).select(1, 0);
  const Tensor values = to_tensor(payoffs);
  score["mean_value"] = average(values.abs());
  const Plays alone = play(game, {policy, policy}, starts, settings.timing);
  score["losses"]["self_play"] = describe((alone.payoffs - values).abs(), alone);
  const auto meet = [&](const std::string& name, const Strategy& opponent, bool counts_gains) {
    for (int player = 0; player < two_players; ++player) {
      const Plays plays =
          play(game, {player == 0 ? policy : opponent, player == 0 ? opponent : policy}, starts,
               settings.timing);
      const Tensor losses = (player == 0 ? 1 : -1) * (plays.payoffs - values);
      score["losses"][fmt::format("player_{}_against_{}", player + 1, name)] =
          describe(counts_gains ? losses.abs() : losses, plays);
    }
  };

  const Tensor errors = settings.deviation *
                        (sample_box(info.controls, RandomStream(Purpose::noise), starts.size(0)) -
                         to_tensor(info.controls.centre_and_corners().front()));
  meet("deviating", [&](const Tensor& at) { return project(info, policy(at) + errors); }, false);
  if (info.has_exact_value)
    meet("exact", follow_value(game, [&](const Tensor& at) { return exact_values(game, at); }),
         true);
  return score;
}

}  // namespace emp::zero_sum
