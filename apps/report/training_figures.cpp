// The figures of a training's log.

#include <map>

#include <fmt/format.h>

#include "report/figures.hpp"

namespace emp {
namespace {

constexpr const char* undone_name = "undone refinement cycle";

/// What the shipped learners log. A user's own loss goes by its name alone.
std::string meaning_of_logged(const std::string& name) {
  static const std::map<std::string, std::string> meanings{
      {"residual", "error in the value's Hamilton-Jacobi equation"},
      {"boundary", "error in the conditions at the end of a play"},
      {"value", "error of the predicted cost along plays"},
      {"gradient", "error of its gradient, which sets the controls"},
      {"bellman", "mismatch of the predicted cost from one step to the next"},
      {"correction", "error of the correction that a refinement cycle fits"},
      {"safety", "error of the predicted worst constraint along plays"},
      {"safety_residual", "error in its Hamilton-Jacobi equation"},
      {"safety_boundary", "its error at the end of a play"},
      {"safety_gradient", "error of its gradient where it is unsafe"},
      {"safety_bellman", "its mismatch from one step to the next"},
      {"safety_correction", "error of the correction that a refinement cycle fits"},
      {"monotony", "how far the value rises with the cost budget, which it should not"},
      {"critic", "error of the network that predicts the cost"},
      {"actor", "the predicted cost of the chosen controls"},
      {"pontryagin", "error in Pontryagin's conditions for an equilibrium"},
      {"hamiltonian", "the objective of the networks that choose the controls"},
      {"costate", "error of the value's gradient"},
      {"validation_collisions", "plays that collide"},
      {"validation_cost", "mean cost of a play, summed over the players"},
      {"validation_bellman_residual", "step-to-step mismatch of the predicted cost"}};
  const auto found = meanings.find(name);
  return found == meanings.end() ? "" : found->second;
}

/// Whether each row belongs to a refinement cycle whose weights were thrown away.
std::vector<bool> undone_rows(const TrainingLog& log) {
  std::vector<bool> is_undone(log.size());
  bool is_in_undone_cycle = false;
  for (std::size_t i = log.size(); i-- > 0;) {
    if (log[i].stage != "correction" && log[i].stage != "smoothing")
      is_in_undone_cycle = log[i].stage == "cycle_undone";
    is_undone[i] = is_in_undone_cycle;
  }
  return is_undone;
}

/// A grey band over each stretch of undone rows.
Json undone_bands(const TrainingLog& log, const std::vector<bool>& is_undone) {
  Json bands = Json::array();
  for (std::size_t i = 0; i < log.size(); ++i) {
    if (!is_undone[i]) continue;
    if (i == 0 || !is_undone[i - 1]) {
      bands.push_back({{"type", "rect"},
                       {"name", undone_name},
                       {"showlegend", bands.empty()},
                       {"layer", "below"},
                       {"fillcolor", "rgba(0,0,0,0.1)"},
                       {"line", {{"width", 0}}},
                       {"yref", "paper"},
                       {"y0", 0},
                       {"y1", 1},
                       {"x0", i == 0 ? 0 : log[i - 1].step}});
    }
    bands.back()["x1"] = log[i].step;
  }
  return bands;
}

/// One logged figure, as plotly's `x` and `y`.
struct Curve {
  Json kept{{"x", Json::array()}, {"y", Json::array()}};
  Json undone;  ///< The scores for which cycles were undone.
};

std::map<std::string, Curve> curves_of(const TrainingLog& log, const std::vector<bool>& is_undone) {
  std::map<std::string, Curve> curves;
  const auto extend = [](Json& line, int64_t step, Json value) {
    line["x"].push_back(step);
    line["y"].push_back(std::move(value));
  };
  for (std::size_t i = 0; i < log.size(); ++i) {
    for (const auto& [name, value] : log[i].figures) {
      if (name.ends_with("_weighted") || name == "accepted_cycles") continue;
      if (!is_undone[i]) {
        extend(curves[name].kept, log[i].step, value);
      } else if (log[i].stage == "cycle_undone") {
        Curve& curve = curves[name];
        extend(curve.undone, log[i].step, value);
        // The earlier weights are back, and so is their score.
        if (!curve.kept["y"].empty()) extend(curve.kept, log[i].step, curve.kept["y"].back());
      }
    }
  }
  return curves;
}

struct CaptionedFigure {
  Json figure;
  std::string caption;
};

/// Losses that can share a logarithmic axis do. Every other curve has its own figure.
CaptionedFigure& figure_for(const std::string& name, const Curve& curve,
                            std::map<std::string, CaptionedFigure>& figures) {
  const auto get = [&](const std::string& title, const std::string& y_label,
                       const std::string& caption) -> CaptionedFigure& {
    return figures.try_emplace(title, empty_figure(title, "training step", y_label), caption)
        .first->second;
  };
  if (name.starts_with("validation")) {
    std::string title = "V" + name.substr(1);
    std::ranges::replace(title, '_', ' ');
    const std::string meaning = meaning_of_logged(name);
    return get(title, meaning.empty() ? name : meaning,
               "The network alone plays fixed starts that it is not trained on. Lower is better.");
  }
  if (std::ranges::any_of(curve.kept["y"], [](const Json& y) { return y < 0; }))
    return get(name + ", a loss", "mean over a batch", "");
  CaptionedFigure& shared =
      get(name.starts_with("safety") ? "Losses of the safety prediction" : "Losses",
          "mean error before weighting", "");
  shared.figure["layout"]["yaxis"]["type"] = "log";
  return shared;
}

}  // namespace

void add_log(Page& page, const TrainingLog& log) {
  const std::vector<bool> is_undone = undone_rows(log);
  std::map<std::string, CaptionedFigure> figures;
  for (auto& [name, curve] : curves_of(log, is_undone)) {
    auto& [figure, caption] = figure_for(name, curve, figures);
    const bool is_loss = !name.starts_with("validation");
    if (const std::string meaning = meaning_of_logged(name); is_loss && !meaning.empty())
      caption += fmt::format("{}: {}.\n", name, meaning);
    curve.kept.update({{"name", is_loss ? name : "weights that were kept"},
                       {"mode", "lines+markers"},
                       {"showlegend", true},
                       {"line", line_style(figure["data"].size())},
                       {"marker", {{"size", 4}}}});
    figure["data"].push_back(curve.kept);
    if (curve.undone.is_null()) continue;
    curve.undone.update({{"name", "tried and undone"},
                         {"mode", "markers"},
                         {"marker", {{"symbol", "x"}, {"color", "#777"}}}});
    figure["data"].push_back(curve.undone);
  }
  if (figures.empty()) return;

  page.add_heading("Training");
  const Json bands = undone_bands(log, is_undone);
  if (!bands.empty()) {
    page.add_paragraph(
        "Training ends with cycles of refinement, and a cycle that makes validation worse is "
        "undone. Those steps are grey. They are no part of the result, so their losses are not "
        "drawn.");
  }
  for (auto& [title, each] : figures) {
    each.figure["layout"]["shapes"] = bands;
    page.add_figure(std::move(each.figure), each.caption);
  }
}

}  // namespace emp
