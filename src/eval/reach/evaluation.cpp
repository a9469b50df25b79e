#include "eval/reach/evaluation.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/cartesian_prod.h>
#include <ATen/ops/tensor.h>
#include <fmt/format.h>

#include "eval/statistics.hpp"

namespace emp {
namespace {

/// At t = 0, on the grid's nodes that are among the starts. With few of those, on the starts.
Json errors_on_grid(const Contest& contest, const LevelSet& grid) {
  constexpr int64_t fewest_nodes = 10'000;
  const GameInfo& info = contest.evaluator.game.info();
  const Box box = info.picked_starts();
  std::vector<Tensor> axes = grid.axes;
  int64_t nodes = 1;
  for (int i = 0; Tensor& axis : axes) {
    if (!info.is_periodic[i] || box.width(i) < 6)
      axis = axis.masked_select((axis >= box.lower[i] - 1e-9) & (axis <= box.upper[i] + 1e-9));
    nodes *= axis.numel();
    ++i;
  }
  const Tensor points = nodes >= fewest_nodes
                            ? at::cartesian_prod(axes).view({nodes, -1})
                            : contest.evaluator.settings.stream(info, fewest_nodes);
  double squares = 0;
  double wrong = 0;
  double unsafe = 0;
  for (const Tensor& part : points.split(fewest_nodes)) {
    const Tensor truth = grid_values(info, grid, 0, part);
    const Tensor learned =
        contest.reach.values(contest.player, {part.new_zeros(part.size(0)), part});
    squares += (learned - truth).square().sum().item<double>();
    wrong += static_cast<double>(count((learned > 0) != (truth > 0)));
    unsafe += static_cast<double>(count(truth <= 0));
  }
  const auto size = static_cast<double>(points.size(0));
  return {{"points", points.size(0)},
          {"mse", squares / size},
          {"wrong_share", wrong / size},
          {"unsafe_share", unsafe / size}};
}

}  // namespace

Evaluation evaluate_reach(const Contest& contest, const Tensor& starts,
                          const PlayConditions& conditions) {
  const Evaluator& evaluator = contest.evaluator;
  const States first{starts.new_zeros(starts.size(0)), starts};
  const Tensor values = contest.reach.values(contest.player, first);
  const FeedbackLaw safest = contest.reach.saddle(contest.player);
  const Tensor numbers = at::arange(starts.size(0));
  const double margin = contest.reach.settings().margin;
  Json score{{"player", contest.player + 1},
             {"starts", starts.size(0)},
             {"gap_size", contest.reach.settings().gap_size},
             {"margin", margin},
             {"predicted_safe", count(values > margin)}};
  Tensor worst;
  const auto add = [&](const std::string& opponent, const Trajectories& played) {
    const Tensor gaps = contest.least_gaps(played);
    score["opponents"][opponent] = {{"collisions", count(gaps <= 0)},
                                    {"false_safe", count((gaps <= 0) & (values > margin))}};
    return gaps;
  };
  Trajectories shown;
  for (const std::string& opponent : contest.opponents()) {
    const Trajectories played = contest.play(safest, opponent, starts, 0);
    const Tensor gaps = add(opponent, played);
    if (!worst.defined()) shown = played;
    worst = worst.defined() ? worst.minimum(gaps) : gaps;
  }
  score["false_safe"] = count((worst <= 0) & (values > margin));
  score["value_mae"] = average((values - worst).abs());
  if (contest.grid) score["grid"] = errors_on_grid(contest, *contest.grid);
  if (conditions.opponent) {
    shown = contest.play(safest, *conditions.opponent(evaluator, network_alone, numbers), starts);
    add("chosen", shown);
  }
  Totals result = totals(evaluator.game, shown);
  result.least_gaps = result.least_gaps.index_select(0, at::tensor(contest.team()));
  return {.metrics = {{"reach", score}},
          .numbers = numbers,
          .played = shown,
          .totals = result,
          .is_avoidable = result.collided() & (values > 0),
          .predicted = contest.reach.predict(first),
          .safety_values = values,
          .grid = contest.grid};
}

Verdict judge_reach(const Json& metrics) {
  constexpr Limits wrong_side_limits{0.01, 0.1};
  constexpr Limits error_limits{0.05, 0.25};
  constexpr const char* advice = "Raise training.steps or network.width, or lower reach.period.";
  const Json& score = metrics["reach"];
  const auto number = [](const Json& figure) {
    return figure.is_number() ? figure.get<double>() : NAN;
  };
  Verdict verdict;
  verdict.add(
      wrong_side_limits.judge(number(score["false_safe"]) / number(score["starts"])),
      fmt::format("The safest controls collide in {} of the {} starts that the value calls safe.",
                  score["false_safe"].dump(), score["predicted_safe"].dump()),
      advice);
  const double error = number(score["value_mae"]) / number(score["gap_size"]);
  verdict.add(
      error_limits.judge(error),
      fmt::format("The value misses the least gap of its worst play by {:.3g}% of a usual gap.",
                  100 * error),
      advice);
  if (score.contains("grid")) {
    const double share = number(score["grid"]["wrong_share"]);
    verdict.add(
        wrong_side_limits.judge(share),
        fmt::format("The value and the grid disagree on whether {:.3g}% of the starts are safe.",
                    100 * share),
        fmt::format("{} If the plays agree with the value, raise levelset.points.", advice));
  }
  return verdict;
}

}  // namespace emp
