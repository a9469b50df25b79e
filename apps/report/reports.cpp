#include "report/reports.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/linspace.h>
#include <fmt/format.h>

#include "eval/reach/opponents.hpp"
#include "games/zero_sum/batched.hpp"
#include "report/figures.hpp"

namespace emp {
namespace {

constexpr int64_t max_gap_lines = 1000;
constexpr int64_t max_tracks = 24;

/// `gaps` is [starts, moments, constraints] and `least_gaps` is [all starts], both closest first.
void add_gaps(Page& page, const GameInfo& info, const Tensor& times, const Tensor& gaps,
              const Tensor& least_gaps) {
  if (info.num_constraints() == 0) return;
  const int64_t total = least_gaps.size(0);
  const std::string starts = gaps.size(0) < total
                                 ? fmt::format("the closest {} of {}", gaps.size(0), total)
                                 : fmt::format("all {}", total);
  // One trace with a break after each row draws far faster than a trace for each.
  const auto broken = [](const Tensor& rows) {
    return plotted(at::constant_pad_nd(rows, {0, 1}, NAN).flatten());
  };
  for (int k = 0; k < info.num_constraints(); ++k) {
    Json figure =
        gap_figure(fmt::format("Gap to '{}', from {} starts", info.constraint_names[k], starts),
                   "time", "gap");
    figure["data"].push_back({{"x", broken(times.expand_as(gaps.select(2, k)))},
                              {"y", broken(gaps.select(2, k))},
                              {"mode", "lines"},
                              {"hoverinfo", "skip"},
                              {"line", {{"width", 0.6}, {"color", "rgba(31,119,180,0.5)"}}}});
    page.add_figure(std::move(figure),
                    "Each line is one play. A gap is the room that is left before the constraint "
                    "is broken, in the game's own units.");
  }
  Json ranks = gap_figure(fmt::format("Least gap of each play, from {} starts", starts),
                          "plays, the closest first", "least gap");
  ranks["layout"]["xaxis"].update({{"type", "log"}, {"dtick", "D2"}});
  ranks["data"].push_back({{"x0", 1},
                           {"y", plotted(least_gaps.slice(0, 0, gaps.size(0)))},
                           {"mode", "markers"},
                           {"marker", {{"size", 5}}}});
  page.add_figure(std::move(ranks), "Each dot is one play, at its closest to any constraint.");
}

/// Either of `reach` and `grid` may be null.
void add_unsafe_sets(Page& page, const GameInfo& info, const ReachPolicy* reach, int player,
                     const LevelSet* grid) {
  constexpr int moments = 4;
  std::vector<Outline> outlines;
  for (int moment = 0; moment < moments; ++moment) {
    const double time = info.horizon * moment / moments;
    const std::string left = fmt::format("{:.3g} s ahead", info.horizon - time);
    Json line = line_style(moment);
    if (reach != nullptr) {
      outlines.push_back({left, line, [=](const Tensor& states) {
                            return -reach->values(player,
                                                  {states.new_full(states.size(0), time), states});
                          }});
    }
    line.update({{"dash", "dot"}, {"width", 3}});
    if (grid != nullptr) {
      outlines.push_back({left + ", grid", line, [=, &info](const Tensor& states) {
                            return -grid_values(info, *grid, time, states);
                          }});
    }
  }
  page.add_heading("The unsafe set");
  add_outlines(page, info, "The unsafe set over time",
               "From inside a line, the opponents can force a collision within that time. Dotted "
               "lines are the level-set solver's.",
               outlines);
}

constexpr const char* meaning_of_truth =
    " The ground truth, where it is drawn dotted, is the equilibrium that a numerical solver finds "
    "from the same start.";

}  // namespace

Page report_run(const Summary& results, const TrainingLog& log, const Evaluator& evaluator,
                const TestSet& tests, const Evaluation& evaluation) {
  const GameInfo& info = evaluator.game.info();
  const Trajectories& played = evaluation.played;
  const Tensor& rows = evaluation.numbers;
  const auto truth_of = [&](int64_t start) {
    const auto row = rows[start].item<int64_t>();
    return tests.truth && tests.truth->is_solved()[row].item<bool>()
               ? track_of(info, *tests.truth, row)
               : Track();
  };
  Page page(results);

  const auto* reach = dynamic_cast<const ReachPolicy*>(&evaluator.policy);
  if (reach != nullptr) {
    add_unsafe_sets(page, info, reach, evaluation.metrics["reach"]["player"].get<int>() - 1,
                    evaluation.grid ? &*evaluation.grid : nullptr);
  }
  page.add_heading("Plays");
  page.add_paragraph(
      fmt::format("A play is one simulation of the game, from a start to the horizon. These are "
                  "played by {}.{}",
                  reach != nullptr ? "the safest controls"
                                   : Controllers::at(evaluator.settings.controller).meaning,
                  tests.truth ? meaning_of_truth : ""));
  const bool has_gaps = info.num_constraints() > 0;
  const Tensor least_gaps = evaluation.totals.least_gap();
  const Tensor badness = has_gaps ? -least_gaps : evaluation.totals.costs.sum(0);
  const Tensor worst_first = badness.argsort(int64_t{0}, /*descending=*/true);
  const Trajectories closest = played.select(worst_first.slice(0, 0, max_gap_lines));
  Tensor gaps = period_gaps(evaluator.game, closest);
  if (const int64_t guarded = evaluation.totals.least_gaps.size(0); guarded == 1)
    gaps = gaps.narrow(0, evaluation.metrics.value("seat", 1) - 1, 1);
  gaps = gaps.amin(0);
  add_gaps(page, info, played.times.select(1, 0).slice(0, 1), gaps.transpose(0, 1),
           least_gaps.index_select(0, worst_first));
  std::vector<Track> tracks;
  std::vector<Track> truths;
  for (int64_t start = 0; start < std::min(max_tracks, played.size()); ++start) {
    tracks.push_back(track_of(played, start));
    truths.push_back(truth_of(start));
  }
  add_views(page, info, tracks, truths);

  const auto worst = worst_first[0].item<int64_t>();
  page.add_heading(fmt::format("Replay of the {} play, from start {}",
                               has_gaps ? "closest" : "costliest", rows[worst].item<int64_t>()));
  add_replay(page, evaluator.game, track_of(played, worst), truth_of(worst),
             least_gaps[worst].item<double>());
  add_slices(page, info, "These are the network's predictions, and may be wrong.",
             [&](const Tensor& states) {
               const auto [costs, constraints] =
                   evaluator.policy.predict({states.new_zeros(states.size(0)), states});
               return SliceValues{costs, constraints};
             });
  add_parameter_figures(page, info, evaluation.metrics.value("by_parameter", Json()),
                        evaluator.policy);
  add_log(page, log);
  return page;
}

Page report_solutions(const Summary& results, const Game& game, const Solutions& solutions) {
  const GameInfo& info = game.info();
  Page page(results);
  const Tensor solved = solutions.is_solved().nonzero().flatten();
  if (solved.size(0) == 0) return page;
  const Tensor closest =
      solved.index_select(0, solutions.least_gaps.index_select(0, solved).argsort());
  const Tensor states = solutions.states.index_select(0, closest.slice(0, 0, max_gap_lines));
  const Tensor times = at::linspace(0, info.horizon, states.size(1), at::kDouble);

  page.add_heading("Solutions");
  page.add_paragraph(
      "Each is the play of an equilibrium, from one start to the horizon. Starts that were not "
      "solved are left out.");
  add_gaps(page, info, times,
           gaps(game, {times.repeat(states.size(0)), states.flatten(0, 1)})
               .unflatten(0, {states.size(0), states.size(1)}),
           solutions.least_gaps.index_select(0, closest));
  std::vector<Track> tracks;
  for (const Tensor& start : solved.slice(0, 0, max_tracks).unbind())
    tracks.push_back(track_of(info, solutions, start.item<int64_t>()));
  add_views(page, info, tracks, {});
  const auto worst = closest[0].item<int64_t>();
  page.add_heading(fmt::format("Replay of {} play, from start {}",
                               info.num_constraints() > 0 ? "the closest" : "a", worst));
  add_replay(page, game, track_of(info, solutions, worst), {},
             solutions.least_gaps[worst].item<double>());
  return page;
}

Page report_level_set(const Summary& results, const GameInfo& info, const LevelSet& grid) {
  Page page(results);
  if (grid.safety_values.defined()) add_unsafe_sets(page, info, nullptr, 0, &grid);
  add_slices(page, info, "These are read from the solver's grid, and are blank outside it.",
             [&](const Tensor& states) {
               return SliceValues{grid.values.defined() ? grid.values_at(info, states) : Tensor(),
                                  grid.interpolate(info, grid.worst_constraints, states)};
             });
  return page;
}

Page report_paths(const Summary& results, const TrainingLog& log, const zero_sum::GameInfo& info,
                  const std::vector<Track>& tracks, const std::vector<zero_sum::Path>& truths) {
  Page page(results);
  add_log(page, log);
  std::vector<Track> shown;
  std::vector<Track> shown_truths;
  for (std::size_t i = 0; i < tracks.size() && std::ssize(shown) < max_tracks; ++i) {
    if (tracks[i].empty()) continue;
    shown.push_back(tracks[i]);
    shown_truths.push_back(truths[i].has_converged() ? track_of(info, truths[i]) : Track());
  }
  if (shown.size() > 1) {
    page.add_heading("Solutions");
    add_views(page, info, shown, shown_truths);
  }
  if (shown.empty()) return page;
  page.add_heading(fmt::format("Replay of the play from start {}",
                               std::ranges::find_if_not(tracks, &Track::empty) - tracks.begin()));
  page.add_paragraph(std::string("The play lasts until the game ends.") + meaning_of_truth);
  add_replay(page, info, shown[0], shown_truths[0]);
  return page;
}

void add_diagnostics(Page& page, const zero_sum::Game& game, const zero_sum::Path& path) {
  const Tensor diagnostics = zero_sum::verdicts(game, path.points, path.controls);
  const Tensor times = at::linspace(0, path.final_time, diagnostics.size(0), at::kDouble);
  for (int k = 1; const std::string& name : game.info().diagnostic_names) {
    Json figure = empty_figure(name + ", before its mean is taken", "time", name);
    figure["data"].push_back({{"x", plotted(times)}, {"y", plotted(diagnostics.select(1, k++))}});
    page.add_figure(std::move(figure));
  }
}

}  // namespace emp
