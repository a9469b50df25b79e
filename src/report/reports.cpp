#include "emp/report/reports.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/linspace.h>
#include <fmt/format.h>

#include "emp/games/zero_sum/batched.hpp"
#include "report/figures.hpp"

namespace emp {
namespace {

constexpr int64_t max_gap_lines = 1000;
constexpr int64_t max_tracks = 24;

Page start_page(const Signature& info, const Summary& results, const TrainingLog& log = {}) {
  Page page(info.name);
  page.add_text(results.text());
  add_log(page, log);
  return page;
}

/// `gaps` is [starts, moments, constraints], for the closest of `total` starts.
void add_gaps(Page& page, const GameInfo& info, const Tensor& times, const Tensor& gaps,
              int64_t total) {
  const std::string starts = gaps.size(0) < total
                                 ? fmt::format("the closest {} of {}", gaps.size(0), total)
                                 : fmt::format("all {}", total);
  for (int k = 0; k < info.num_constraints(); ++k) {
    page.add_figure(
        many_lines(fmt::format("Gap to '{}', from {} starts", info.constraint_names[k], starts),
                   times, gaps.select(2, k)));
  }
}

NamedValues value_maps(const Tensor& costs, const Tensor& worst_constraints) {
  NamedValues maps;
  for (int player = 0; costs.defined() && player < num_players; ++player)
    maps.emplace_back(fmt::format("Player {}'s value", player + 1), costs[player]);
  if (worst_constraints.defined()) maps.emplace_back(unsafe_set_title, worst_constraints.amax(0));
  return maps;
}

}  // namespace

Page report_run(const Summary& results, const TrainingLog& log, const Arena& arena,
                const TestSet& tests, const Evaluation& evaluation) {
  const GameInfo& info = arena.game.info();
  const Trajectories& played = evaluation.played;
  const Tensor rows = tests.is_scored.nonzero().flatten();
  const auto truth_of = [&](int64_t start) {
    const auto row = rows[start].item<int64_t>();
    return tests.truth && tests.truth->is_solved()[row].item<bool>()
               ? track_of(info, *tests.truth, row)
               : Track();
  };
  Page page = start_page(info, results, log);

  page.add_heading(fmt::format("Plays of the {} controller", name_of(arena.settings.controller)));
  const Tensor badness =
      info.num_constraints() > 0 ? -evaluation.totals.least_gap() : evaluation.totals.costs.sum(0);
  const Tensor worst_first =
      badness.argsort(int64_t{0}, /*descending=*/true).slice(0, 0, max_gap_lines);
  const Trajectories closest = played.select(worst_first);
  const Tensor gaps = period_outcomes(arena.game, closest, Derivatives::none)
                          .values.slice(1, info.outcome_layout().least_gap(0))
                          .unflatten(0, {played.grid.periods, closest.size()});
  add_gaps(page, info, played.times.select(1, 0).slice(0, 1), gaps.transpose(0, 1), played.size());
  std::vector<Track> tracks;
  std::vector<Track> truths;
  for (int64_t start = 0; start < std::min(max_tracks, played.size()); ++start) {
    tracks.push_back(track_of(played, start));
    truths.push_back(truth_of(start));
  }
  add_views(page, info, tracks, truths);

  const auto worst = worst_first[0].item<int64_t>();
  page.add_heading(fmt::format("The worst start, number {}", worst));
  add_replay(page, info, track_of(played, worst), truth_of(worst));
  add_slices(page, info, [&](const Tensor& states) {
    const auto [costs, constraints] =
        arena.policy.predict({states.new_zeros(states.size(0)), states});
    return value_maps(costs, constraints);
  });
  return page;
}

Page report_solutions(const Summary& results, const Game& game, const Solutions& solutions) {
  const GameInfo& info = game.info();
  Page page = start_page(info, results);
  const auto solved = solutions.is_solved().sum().item<int64_t>();
  if (solved == 0) return page;
  // Failures hold NaN, which sorts last.
  const Tensor closest =
      solutions.least_gaps.argsort().slice(0, 0, std::min(solved, max_gap_lines));
  const Tensor states = solutions.states.index_select(0, closest);
  const Tensor times = at::linspace(0, info.horizon, states.size(1), at::kDouble);

  page.add_heading("Solutions");
  add_gaps(page, info, times,
           gaps(game, {times.repeat(states.size(0)), states.flatten(0, 1)})
               .unflatten(0, {states.size(0), states.size(1)}),
           solved);
  std::vector<Track> tracks;
  for (const Tensor& start : solutions.is_solved().nonzero().slice(0, 0, max_tracks).unbind())
    tracks.push_back(track_of(info, solutions, start.item<int64_t>()));
  add_views(page, info, tracks, {});
  const auto worst = closest[0].item<int64_t>();
  page.add_heading(fmt::format("The closest start, number {}", worst));
  add_replay(page, info, track_of(info, solutions, worst), {});
  return page;
}

Page report_level_set(const Summary& results, const GameInfo& info, const LevelSet& grid) {
  Page page = start_page(info, results);
  add_slices(page, info, [&](const Tensor& states) {
    return value_maps(
        grid.values.defined() ? grid.interpolate(info, grid.values, states) : Tensor(),
        grid.interpolate(info, grid.worst_constraints, states));
  });
  return page;
}

Page report_paths(const Summary& results, const TrainingLog& log, const zero_sum::GameInfo& info,
                  const std::vector<Track>& tracks, const std::vector<zero_sum::Path>& truths) {
  Page page = start_page(info, results, log);
  std::vector<Track> shown;
  std::vector<Track> shown_truths;
  for (std::size_t i = 0; i < tracks.size() && std::ssize(shown) < max_tracks; ++i) {
    if (tracks[i].empty()) continue;
    shown.push_back(tracks[i]);
    shown_truths.push_back(truths[i].has_converged() ? track_of(info, truths[i]) : Track());
  }
  if (shown.size() > 1) {
    page.add_heading(fmt::format("The first {} solutions", shown.size()));
    add_views(page, info, shown, shown_truths);
  }
  if (shown.empty()) return page;
  page.add_heading(shown.size() > 1 ? "The first solution" : "The solution");
  add_replay(page, info, shown[0], shown_truths[0]);
  return page;
}

void add_diagnostics(Page& page, const zero_sum::Game& game, const zero_sum::Path& path) {
  const Tensor diagnostics = zero_sum::verdicts(game, path.points, path.controls);
  const Tensor times = at::linspace(0, path.final_time, diagnostics.size(0), at::kDouble);
  for (int k = 1; const std::string& name : game.info().diagnostic_names) {
    Json figure = empty_figure(name + ", before its mean is taken", "t", "");
    figure["data"].push_back({{"x", plotted(times)}, {"y", plotted(diagnostics.select(1, k++))}});
    page.add_figure(std::move(figure));
  }
}

}  // namespace emp
