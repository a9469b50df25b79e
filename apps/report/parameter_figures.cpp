#include <fmt/format.h>

#include "report/figures.hpp"

namespace emp {
namespace {

void add_scores(Page& page, const std::string& name, const Json& parts) {
  const auto add = [&](const std::string& quantity, const std::string& caption,
                       const std::vector<std::pair<std::string, std::string>>& lines) {
    Json figure = empty_figure(fmt::format("{} against {}", quantity, name), name, quantity);
    for (const auto& [label, pointer] : lines) {
      Json trace{
          {"name", label}, {"mode", "lines+markers"}, {"line", line_style(figure["data"].size())}};
      for (const Json& part : parts) {
        if (!part.contains(Json::json_pointer(pointer))) continue;
        trace["x"].push_back(part["value"]);
        trace["y"].push_back(part[Json::json_pointer(pointer)]);
      }
      if (trace.contains("x")) figure["data"].push_back(std::move(trace));
    }
    if (!figure["data"].empty()) page.add_figure(std::move(figure), caption);
  };
  add("Collisions", "Each point counts the self-play starts in an eighth of the range.",
      {{"network alone", "/collisions/network"}, {"with the look-ahead", "/collisions/lookahead"}});
  add("Cost ratio", "What the network's collision-free plays cost, over the ground truth's.",
      {{"network alone", "/cost_ratio"}});
  add("Value error", "The mean error of the cost that is predicted at the start.",
      {{"network", "/value_mae"}});
}

}  // namespace

void add_parameter_figures(Page& page, const Signature& info, const Json& by_parameter,
                           const Policy& policy) {
  constexpr int levels = 5;
  const Tensor centre = stack_points({info.starts.centre_and_corners().front()});
  const bool predicts_safety =
      policy.predict({centre.new_zeros(1), centre}).worst_constraint.defined();
  for (int i = info.num_moving_states(); i < info.num_states(); ++i) {
    const std::string& name = info.state_names[i];
    page.add_heading("The parameter " + name);
    if (by_parameter.contains(name)) add_scores(page, name, by_parameter[name]);
    if (!predicts_safety) continue;
    std::vector<Outline> outlines;
    for (int level = 0; level < levels; ++level) {
      const double value = info.domain.lower[i] + info.domain.width(i) * level / (levels - 1);
      outlines.push_back({fmt::format("{} = {:.4g}", name, value), line_style(level),
                          [&policy, i, value](const Tensor& states) {
                            states.select(1, i).fill_(value);
                            return policy.predict({states.new_zeros(states.size(0)), states})
                                .worst_constraint.amax(0);
                          }});
    }
    add_outlines(page, info, fmt::format("The unsafe set at t = 0 as {} changes", name),
                 "Each line is the edge of the starts that the network predicts to be unsafe. A "
                 "value without a line has no edge on this slice.",
                 outlines, i);
  }
}

}  // namespace emp
