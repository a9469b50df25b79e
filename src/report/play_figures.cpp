// The figures of plays: the game's views, the replay, and states and controls over time.

#include <ATen/TensorOperators.h>
#include <fmt/format.h>

#include "report/figures.hpp"

namespace emp {
namespace {

constexpr std::array coordinates{"x", "y", "z"};

const char* colour(std::size_t index) {
  constexpr std::array colours{"#1f77b4", "#ff7f0e", "#2ca02c", "#9467bd", "#8c564b", "#17becf"};
  return colours.at(index % colours.size());
}

std::string default_view(const Signature& info) {
  return info.num_states() == 1
             ? info.state_names[0] + " over time"
             : info.state_names[info.num_states() / 2] + " against " + info.state_names[0];
}

Canvas draw(const Signature& info, const Track& track) {
  Canvas canvas;
  if (track.empty()) return canvas;
  const Tensor steps = track.controls * (track.times[1] - track.times[0]);
  const Tensor integrals = steps.cumsum(0) - steps;
  for (int64_t k = 0; k < track.times.size(0); ++k) {
    const double* state = rows_of<const double>(track.states)[k];
    if (info.draw) {
      info.draw(canvas, state, rows_of<const double>(integrals)[k]);
    } else if (info.num_states() == 1) {
      canvas.point(default_view(info), "play", {*rows_of<const double>(track.times)[k], state[0]});
    } else {
      canvas.point(default_view(info), "play", {state[0], state[info.num_states() / 2]});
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

/// A figure for each view.
class Views {
 public:
  void add(const Canvas& canvas, bool is_truth) {
    for (const auto& [title, view] : canvas.views) {
      const auto [entry, is_new] = figures.try_emplace(title, empty_figure(title, "", ""));
      Json& figure = entry->second;
      for (std::size_t index = 0; const auto& [name, line] : view.lines) {
        const Json style{{"color", is_truth ? "#333" : colour(index++)},
                         {"width", (is_truth ? 1 : 1.5) * (line.size() > 2 ? 2 : 1)},
                         {"dash", is_truth ? "dot" : "solid"}};
        Json trace = trace_of(line, is_truth ? "ground truth" : name, style);
        trace["showlegend"] = std::ranges::none_of(
            figure["data"], [&](const Json& other) { return other["name"] == trace["name"]; });
        figure["data"].push_back(std::move(trace));
      }
      if (is_new) add_scenery(view, figure);
    }
  }

  std::map<std::string, Json> figures;

 private:
  static void add_scenery(const Canvas::View& view, Json& figure) {
    for (const auto& [numbers, line] : view.scenery) {
      figure["data"].push_back(trace_of(line, "", {{"color", "#d62728"}, {"width", 1}}));
      figure["data"].back()["showlegend"] = false;
      figure["layout"]["yaxis"]["scaleanchor"] = "x";  // So that a circle is round.
    }
  }
};

/// Adds a marker on each of the view's lines, and frames and controls that move them.
void animate(const Canvas::View& view, const Tensor& times, Json& figure) {
  constexpr int64_t max_frames = 60;
  const auto moment = [&](int64_t k) {
    Json markers = Json::array();
    for (const auto& [name, line] : view.lines) {
      Canvas::Line point;
      for (const auto& values : line)
        point.push_back({values[std::min<std::size_t>(k, values.size() - 1)]});
      Json marker = trace_of(point, name, Json::object());
      marker.update(
          {{"mode", "markers"},
           {"showlegend", false},
           {"marker", {{"size", line.size() > 2 ? 5 : 11}, {"color", colour(markers.size())}}}});
      markers.push_back(std::move(marker));
    }
    return markers;
  };
  std::vector<std::size_t> moving;
  for (const Json& marker : moment(0)) {
    moving.push_back(figure["data"].size());
    figure["data"].push_back(marker);
  }

  const Json pace{
      {"mode", "immediate"}, {"frame", {{"duration", 60}}}, {"transition", {{"duration", 0}}}};
  Json steps = Json::array();
  const int64_t last = times.size(0) - 1;
  const int64_t frames = std::min(max_frames, last);
  for (int64_t frame = 0; frame <= frames; ++frame) {
    const int64_t k = frame * last / frames;
    const std::string name = std::to_string(frame);
    figure["frames"].push_back({{"name", name}, {"data", moment(k)}, {"traces", moving}});
    steps.push_back({{"label", fmt::format("{:.3g}", times[k].item<double>())},
                     {"method", "animate"},
                     {"args", Json::array({Json::array({name}), pace})}});
  }
  const Json button{
      {"label", "Play"}, {"method", "animate"}, {"args", Json::array({nullptr, pace})}};
  figure["layout"]["sliders"].push_back({{"steps", steps},
                                         {"x", 0.12},
                                         {"len", 0.88},
                                         {"pad", {{"t", 25}}},
                                         {"currentvalue", {{"visible", false}}}});
  figure["layout"]["updatemenus"].push_back({{"type", "buttons"},
                                             {"buttons", Json::array({button})},
                                             {"x", 0.1},
                                             {"y", 0},
                                             {"pad", {{"t", 28}}}});
}

/// A figure for each name, in which `u_1` and `u_2` stand together.
void add_time_series(Page& page, const std::vector<std::string>& names, Tensor Track::* field,
                     const Track& track, const Track& truth) {
  std::map<std::string, Json> figures;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::string title = shared_name(names[i]);
    Json& data = figures.try_emplace(title, empty_figure(title, "t", "")).first->second["data"];
    const char* own_colour = colour(names[i].ends_with("_2") ? 1 : 0);
    for (const Track* source : {&track, &truth}) {
      if (source->empty()) continue;
      data.push_back(
          {{"x", plotted(source->times)},
           {"y", plotted((source->*field).select(1, static_cast<int64_t>(i)))},
           {"name", names[i] + (source == &truth ? ", ground truth" : "")},
           {"mode", "lines"},
           {"line", {{"color", own_colour}, {"dash", source == &truth ? "dot" : "solid"}}}});
    }
  }
  for (auto& [title, figure] : figures) page.add_figure(std::move(figure));
}

}  // namespace

void add_views(Page& page, const Signature& info, const std::vector<Track>& tracks,
               const std::vector<Track>& truths) {
  Views views;
  for (const Track& track : tracks) views.add(draw(info, track), false);
  for (const Track& track : truths) views.add(draw(info, track), true);
  for (auto& [title, figure] : views.figures) page.add_figure(std::move(figure));
}

void add_replay(Page& page, const Signature& info, const Track& track, const Track& truth) {
  const Canvas canvas = draw(info, track);
  Views views;
  views.add(canvas, false);
  views.add(draw(info, truth), true);
  for (const auto& [title, view] : canvas.views) {
    animate(view, track.times, views.figures[title]);
    page.add_figure(views.figures[title]);
  }
  add_time_series(page, info.control_names, &Track::controls, track, truth);
  add_time_series(page, info.state_names, &Track::states, track, truth);
}

}  // namespace emp
