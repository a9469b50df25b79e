#include "report/figures.hpp"

#include <span>

#include <ATen/TensorOperators.h>
#include <ATen/ops/pow.h>

namespace emp {

Json empty_figure(const std::string& title, const std::string& x_label,
                  const std::string& y_label) {
  const auto titled = [](const std::string& text) { return Json{{"title", {{"text", text}}}}; };
  Json layout = titled(title);
  layout["xaxis"] = titled(x_label);
  layout["yaxis"] = titled(y_label);
  return {{"data", Json::array()}, {"layout", std::move(layout)}};
}

Json gap_figure(const std::string& title, const std::string& x_label, const std::string& y_label) {
  Json figure = empty_figure(title, x_label, y_label + " (0 or less is a collision)");
  figure["layout"]["yaxis"].update(
      {{"zeroline", true}, {"zerolinecolor", danger_colour}, {"rangemode", "tozero"}});
  return figure;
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

Json line_style(std::size_t index) {
  constexpr std::array colours{"#1f77b4", "#ff7f0e", "#2ca02c", "#9467bd", "#8c564b",
                               "#17becf", "#e377c2", "#bcbd22", "#222222", "#000099"};
  constexpr std::array dashes{"solid", "dash", "dashdot"};
  return {{"color", colours.at(index % colours.size())},
          {"dash", dashes.at(index / colours.size() % dashes.size())}};
}

int second_state(const Signature& info) {
  const int players = std::ranges::max(info.control_owners) + 1;
  return std::min(std::max(info.num_moving_states() / std::max(players, 2), 1),
                  info.num_states() - 1);
}

}  // namespace emp
