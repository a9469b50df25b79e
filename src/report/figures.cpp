#include "report/figures.hpp"

#include <map>
#include <span>

#include <ATen/TensorOperators.h>
#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/linspace.h>
#include <ATen/ops/pow.h>

namespace emp {

Json empty_figure(const std::string& title, const std::string& x_label,
                  const std::string& y_label) {
  const auto axis = [](const std::string& label) {
    return Json{{"title", {{"text", label}}},
                {"zeroline", false},
                {"automargin", true},
                {"exponentformat", "e"}};
  };
  return {{"data", Json::array()},
          {"layout",
           {{"title", {{"text", title}, {"x", 0.02}, {"font", {{"size", 15}}}}},
            {"xaxis", axis(x_label)},
            {"yaxis", axis(y_label)},

            {"scene", {{"camera", {{"eye", {{"x", 1.1}, {"y", -1.5}, {"z", 0.5}}}}}}},
            {"margin", {{"l", 55}, {"r", 30}, {"t", 45}, {"b", 45}}}}}};
}

Json plotted(const Tensor& numbers) {
  Json list = Json::array();
  if (numbers.dim() > 1) {
    for (const Tensor& row : numbers.unbind()) list.push_back(plotted(row));
    return list;
  }
  const Tensor values = numbers.to(at::kDouble);
  const Tensor scales = at::pow(10, 5 - values.abs().clamp_min(1e-15).log10().floor());
  const Tensor rounded = (values * scales).round() / scales;
  return std::span(rounded.data_ptr<double>(), rounded.numel());
}

void add_log(Page& page, const TrainingLog& log) {
  std::map<std::string, Json> lines;
  for (const LogRow& row : log) {
    for (const auto& [name, value] : row.figures) {
      if (name.ends_with("_weighted") || name == "accepted_cycles") continue;
      Json& line = lines[name];
      line["x"].push_back(row.step);
      line["y"].push_back(value);
    }
  }
  // Losses that can share a logarithmic axis do. Every other line has its own figure.
  std::map<std::string, Json> figures;
  for (auto& [name, line] : lines) {
    const bool is_shared = !name.starts_with("validation") &&
                           std::ranges::none_of(line["y"], [](const Json& y) { return y < 0; });
    const std::string title = is_shared ? "Losses" : name;
    Json& figure = figures.try_emplace(title, empty_figure(title, "step", "")).first->second;
    line.update({{"name", name}, {"mode", "lines+markers"}, {"marker", {{"size", 4}}}});
    figure["data"].push_back(line);
    if (is_shared) figure["layout"]["yaxis"]["type"] = "log";
  }
  if (!figures.empty()) page.add_heading("Training");
  for (auto& [title, figure] : figures) page.add_figure(std::move(figure));
}

Json many_lines(const std::string& title, const Tensor& times, const Tensor& values) {
  // One trace with a break after each row draws far faster than a trace for each.
  const auto broken = [](const Tensor& rows) {
    return plotted(at::constant_pad_nd(rows, {0, 1}, NAN).flatten());
  };
  Json figure = empty_figure(title, "t", "");
  figure["data"].push_back({{"x", broken(times.expand_as(values))},
                            {"y", broken(values)},
                            {"mode", "lines"},
                            {"hoverinfo", "skip"},
                            {"line", {{"width", 0.6}, {"color", "rgba(31,119,180,0.5)"}}}});
  figure["layout"]["yaxis"].update(
      {{"zeroline", true}, {"zerolinecolor", "#d62728"}, {"rangemode", "tozero"}});
  return figure;
}

void add_slices(Page& page, const Signature& info,
                const std::function<NamedValues(const Tensor&)>& functions) {
  constexpr int64_t points = 61;
  const auto range_of = [&](int i) {
    const double margin = std::max(info.starts.width(i), 0.1 * info.domain.width(i));
    return at::linspace(std::max(info.starts.lower[i] - margin, info.domain.lower[i]),
                        std::min(info.starts.upper[i] + margin, info.domain.upper[i]), points,
                        at::kDouble);
  };
  const int second = info.num_states() / 2;
  const Tensor states =
      to_tensor(info.starts.centre_and_corners().front()).repeat({points, points, 1});
  states.select(2, second).copy_(range_of(second).unsqueeze(1));
  states.select(2, 0).copy_(range_of(0));

  const NamedValues maps = functions(states.flatten(0, 1));
  if (!maps.empty()) page.add_heading("Slices at t = 0, through the centre of the starts");
  for (const auto& [title, values] : maps) {
    Json figure =
        empty_figure(title, info.state_names[0], second > 0 ? info.state_names[second] : "");
    Json trace{{"x", plotted(range_of(0))},
               {"y", plotted(second > 0 ? range_of(second) : values.slice(0, 0, points))}};
    if (second > 0)
      trace.update({{"z", plotted(values.view({points, points}))},
                    {"type", "heatmap"},
                    {"colorscale", "Viridis"}});
    figure["data"].push_back(trace);
    if (second > 0 && title == unsafe_set_title) {
      trace.update({{"type", "contour"},
                    {"showscale", false},
                    {"contours", {{"coloring", "none"}, {"start", 0}, {"end", 0}, {"size", 1}}},
                    {"line", {{"color", "#d62728"}, {"width", 2}}}});
      figure["data"].push_back(trace);
    }
    figure["layout"]["showlegend"] = false;
    page.add_figure(std::move(figure));
  }
}

}  // namespace emp
