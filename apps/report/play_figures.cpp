// The figures of plays: the game's views, the replay, and states and controls over time.

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <fmt/format.h>

#include "report/closest_approach.hpp"
#include "report/figures.hpp"

namespace emp {
namespace {

constexpr std::array coordinates{"x", "y", "z"};

/// For a game that draws nothing.
void draw_plane(const Signature& info, Canvas& canvas, double time, const double* state) {
  const std::string& first = info.state_names[0];
  if (info.num_states() == 1) {
    canvas.axes(first + " over time", {"time", first});
    canvas.point(first + " over time", "play", {time, state[0]});
    return;
  }
  const std::string& second = info.state_names[second_state(info)];
  const std::string view = second + " against " + first;
  canvas.axes(view, {first, second});
  canvas.point(view, "play", {state[0], state[second_state(info)]});
}

Canvas draw(const Signature& info, const Track& track) {
  Canvas canvas;
  if (track.empty()) return canvas;
  const Tensor steps = track.controls.slice(0, 0, -1) * track.times.diff().unsqueeze(1);
  const Tensor integrals = at::cat({steps.new_zeros({1, steps.size(1)}), steps.cumsum(0)});
  for (int64_t k = 0; k < track.times.size(0); ++k) {
    const double* state = rows_of<const double>(track.states)[k];
    if (info.draw) {
      info.draw(canvas, state, rows_of<const double>(integrals)[k]);
    } else {
      draw_plane(info, canvas, *rows_of<const double>(track.times)[k], state);
    }
  }
  return canvas;
}

Json trace_of(const Canvas::Line& line, const std::string& name, Json style) {
  Json trace{{"type", line.size() > 2 ? "scatter3d" : "scatter"},
             {"mode", "lines"},
             {"name", name},
             {"legendgroup", name},
             {"line", std::move(style)}};
  for (std::size_t i = 0; i < std::min(line.size(), coordinates.size()); ++i)
    trace[coordinates.at(i)] = plotted(to_tensor(line[i]));
  return trace;
}

/// The view's axes and scenery.
Json stage_of(const std::string& title, const Canvas::View& view) {
  const auto label = [&](std::size_t i) {
    return i < view.axes.size() ? view.axes[i] : coordinates.at(i);
  };
  Json figure = empty_figure(title, label(0), label(1));
  Json& layout = figure["layout"];
  for (std::size_t i = 0; i < coordinates.size(); ++i)
    layout["scene"][fmt::format("{}axis", coordinates.at(i))]["title"]["text"] = label(i);
  layout["meta"]["is_to_scale"] = !view.scenery.empty() || !view.radii.empty();
  for (const auto& [numbers, line] : view.scenery) {
    figure["data"].push_back(trace_of(line, "", {{"color", danger_colour}, {"width", 1}}));
    figure["data"].back()["showlegend"] = false;
  }
  return figure;
}

enum class Role : std::uint8_t { first_play, play, truth };

/// The first play's lines have a `meta`, by which the scripts find what moves, and its radius.
void add_lines(Json& figure, const Canvas::View& view, Role role) {
  const bool is_truth = role == Role::truth;
  for (std::size_t index = 0; const auto& [name, line] : view.lines) {
    Json style = is_truth ? Json{{"color", "#333"}, {"dash", "dot"}} : line_style(index++);
    style["width"] = (is_truth ? 1 : 1.5) * (line.size() > 2 ? 2 : 1);
    Json trace = trace_of(line, is_truth ? "ground truth" : name, style);
    trace["showlegend"] = std::ranges::none_of(
        figure["data"], [&](const Json& other) { return other["name"] == trace["name"]; });
    if (role == Role::first_play)
      trace["meta"]["radius"] = view.radii.contains(name) ? view.radii.at(name) : 0;
    figure["data"].push_back(std::move(trace));
  }
}

/// A figure for each view, by its title.
std::map<std::string, Json> view_figures(const Signature& info, const std::vector<Track>& tracks,
                                         const std::vector<Track>& truths) {
  std::map<std::string, Json> figures;
  const auto add = [&](const Track& track, Role role) {
    for (const auto& [title, view] : draw(info, track).views) {
      if (!figures.contains(title)) figures[title] = stage_of(title, view);
      add_lines(figures[title], view, role);
    }
  };
  for (const Track& track : tracks)
    add(track, &track == tracks.data() ? Role::first_play : Role::play);
  for (const Track& track : truths) add(track, Role::truth);
  return figures;
}

/// A figure for each name, in which `u_1` and `u_2` stand together.
void add_time_series(Page& page, const char* kind, const std::vector<std::string>& names,
                     Tensor Track::* field, const Track& track, const Track& truth) {
  std::map<std::string, std::vector<int64_t>> columns;
  for (int64_t i = 0; i < std::ssize(names); ++i) columns[shared_name(names[i])].push_back(i);
  for (const auto& [name, members] : columns) {
    Json figure = empty_figure(name + " over time", "time", fmt::format("{} {}", kind, name));
    for (std::size_t index = 0; const int64_t i : members) {
      Json style = line_style(index++);
      for (const Track* source : {&track, &truth}) {
        if (source->empty()) continue;
        if (source == &truth) style["dash"] = "dot";
        figure["data"].push_back({{"x", plotted(source->times)},
                                  {"y", plotted((source->*field).select(1, i))},
                                  {"name", names[i] + (source == &truth ? ", ground truth" : "")},
                                  {"mode", "lines"},
                                  {"line", style}});
      }
    }
    page.add_figure(std::move(figure));
  }
}

/// `shown` is `track` at the timeline's moments.
void add_moving_views(Page& page, const Signature& info, const Track& shown, const Track& truth,
                      Json timeline, std::vector<Json> others) {
  timeline["times"] = plotted(shown.times);
  std::vector<Json> figures;
  for (auto& [title, figure] : view_figures(info, {shown}, {truth}))
    figures.push_back(std::move(figure));
  std::ranges::move(others, std::back_inserter(figures));
  page.add_replay(std::move(timeline), std::move(figures));
}

void add_histories(Page& page, const Signature& info, const Track& track, const Track& truth) {
  page.add_heading("Its controls and states");
  add_time_series(page, "control", info.control_names, &Track::controls, track, truth);
  add_time_series(page, "state", info.state_names, &Track::states, track, truth);
}

}  // namespace

void add_views(Page& page, const Signature& info, const std::vector<Track>& tracks,
               const std::vector<Track>& truths) {
  for (auto& [title, figure] : view_figures(info, tracks, truths)) {
    page.add_figure(std::move(figure),
                    fmt::format("The paths from the first {} starts. The dots are where the first "
                                "of them begins.",
                                tracks.size()));
  }
}

void add_replay(Page& page, const Signature& info, const Track& track, const Track& truth) {
  add_moving_views(page, info, track, truth, Json::object(), {});
  add_histories(page, info, track, truth);
}

void add_replay(Page& page, const Game& game, const Track& track, const Track& truth,
                double least_gap) {
  const GameInfo& info = game.info();
  if (info.num_constraints() == 0) {
    add_replay(page, info, track, truth);
    return;
  }
  const Approach approach = closest_approach(game, track);
  // The score comes from integrating the play, so it is better than an interpolated gap.
  const Tensor at_closest = approach.gaps[approach.closest];
  if (std::isfinite(least_gap)) at_closest[at_closest.argmin().item<int64_t>()].fill_(least_gap);

  Json timeline{{"closest", approach.closest}};
  Json figure = gap_figure("This play's gaps", "time", "gap");
  for (int k = 0; k < info.num_constraints(); ++k) {
    const Json values = plotted(approach.gaps.select(1, k));
    timeline["gaps"].push_back({{"name", info.constraint_names[k]}, {"values", values}});
    figure["data"].push_back({{"x", plotted(approach.track.times)},
                              {"y", values},
                              {"name", info.constraint_names[k]},
                              {"line", line_style(k)},
                              {"meta", Json::object()}});
  }
  add_moving_views(page, info, approach.track, truth, std::move(timeline),
                   std::vector<Json>(1, figure));
  add_histories(page, info, track, truth);
}

}  // namespace emp
