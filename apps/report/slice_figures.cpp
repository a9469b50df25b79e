// Maps of the values and of the unsafe set, over two states.

#include <ATen/TensorOperators.h>
#include <ATen/ops/linspace.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "report/figures.hpp"

namespace emp {
namespace {

/// A grid over the first state and a second, through the centre of the starts.
class Slice {
 public:
  explicit Slice(const Signature& info)
      : info_(info),
        second_(second_state(info)),
        centre_(info.picked_starts().centre_and_corners().front()) {}

  /// [points², x]
  Tensor states() const {
    const Tensor grid = to_tensor(centre_).repeat({points, points, 1});
    grid.select(2, second_).copy_(range_of(second_).unsqueeze(1));
    grid.select(2, 0).copy_(range_of(0));
    return grid.flatten(0, 1);
  }

  Json value_map(int64_t player, const Tensor& costs) const {
    return map(fmt::format("Player {}'s value", player + 1), "cost to come", costs, "",
               {{"colorscale", "Viridis"}});
  }

  /// The colour changes at zero, whatever the range, so a slice that is all safe is all blue.
  Json unsafe_map(const Tensor& worst) const {
    const bool has_safe = worst.le(0).any().item<bool>();
    const bool has_unsafe = worst.gt(0).any().item<bool>();
    const auto reach = std::max(worst.nan_to_num(0, 0, 0).abs().max().item<double>(), 1e-12);
    const char* finding =
        has_unsafe ? "All of this slice is unsafe." : "None of this slice is unsafe.";
    if (has_safe && has_unsafe) finding = "Red is unsafe, and blue is safe.";
    if (!has_safe && !has_unsafe) finding = "Nothing is known of this slice.";
    Json figure =
        map("Worst constraint to come: unsafe above 0", "worst constraint", worst, finding,
            {{"zmin", -reach},
             {"zmax", reach},
             {"colorscale", Json::parse(R"([[0, "#2166ac"], [0.5, "#d1e5f0"],
                                                      [0.5000001, "#f4a582"], [1, "#b2182b"]])")}});
    if (second_ > 0 && has_safe && has_unsafe) {
      Json edge = figure["data"][0];
      edge.update(zero_contour());
      edge["line"] = {{"color", danger_colour}, {"width", 2}};
      figure["data"].push_back(std::move(edge));
    }
    return figure;
  }

  /// A game of one state gets the functions themselves.
  Json outlines(const std::string& title, const std::vector<Outline>& all, int varied) const {
    Json figure = empty_figure(title, info_.state_names[0],
                               second_ == 0 ? "worst constraint" : info_.state_names[second_]);
    figure["layout"]["title"]["subtitle"]["text"] = held_states(varied);
    for (const Outline& outline : all) {
      Json trace = map(title, "", outline.worst_at(states()), "", Json::object())["data"][0];
      trace.update({{"name", outline.label}, {"line", outline.line}, {"showlegend", true}});
      trace["line"]["width"] = outline.line.value("width", 2);
      if (second_ > 0) trace.update(zero_contour());
      figure["data"].push_back(std::move(trace));
    }
    return figure;
  }

 private:
  static constexpr int64_t points = 61;

  static Json zero_contour() {
    return {{"type", "contour"},
            {"showscale", false},
            {"autocontour", false},
            {"contours", {{"coloring", "none"}, {"start", 0}, {"end", 0}, {"size", 1}}}};
  }

  Tensor range_of(int i) const {
    const double margin = std::max(info_.starts.width(i), 0.1 * info_.domain.width(i));
    return at::linspace(std::max(info_.starts.lower[i] - margin, info_.domain.lower[i]),
                        std::min(info_.starts.upper[i] + margin, info_.domain.upper[i]), points,
                        at::kDouble);
  }

  std::string held_states(int varied, std::vector<std::string> held = {}) const {
    for (int i = 1; i < info_.num_states(); ++i) {
      if (i != second_ && i != varied)
        held.push_back(fmt::format("{}={:.4g}", info_.state_names[i], centre_[i]));
    }
    return held.empty() ? "" : fmt::format("At {}.", fmt::join(held, ", "));
  }

  /// A game of one state gets a line.
  Json map(const std::string& title, const std::string& quantity, const Tensor& values,
           const std::string& finding, const Json& colours) const {
    const bool is_line = second_ == 0;
    Json figure =
        empty_figure(title, info_.state_names[0], is_line ? quantity : info_.state_names[second_]);
    figure["layout"]["title"]["subtitle"]["text"] =
        held_states(-1, {"t=0"}) + (finding.empty() ? "" : " " + finding);
    figure["layout"]["showlegend"] = false;
    Json trace{{"x", plotted(range_of(0))},
               {"y", plotted(is_line ? values.slice(0, 0, points) : range_of(second_))}};
    if (!is_line) {
      trace.update({{"type", "heatmap"}, {"z", plotted(values.reshape({points, points}))}});
      trace.update(colours);
      trace["colorbar"]["title"] = {{"text", quantity}, {"side", "right"}};
    }
    figure["data"].push_back(std::move(trace));
    return figure;
  }

  const Signature& info_;
  int second_;
  std::vector<double> centre_;
};

}  // namespace

void add_outlines(Page& page, const Signature& info, const std::string& title,
                  const std::string& caption, const std::vector<Outline>& outlines, int varied) {
  page.add_figure(Slice(info).outlines(title, outlines, varied), caption);
}

void add_slices(Page& page, const Signature& info, const std::string& source,
                const std::function<SliceValues(const Tensor&)>& values_at) {
  const Slice slice(info);
  const auto [costs, worst_constraints] = values_at(slice.states());
  if (!costs.defined() && !worst_constraints.defined()) return;
  page.add_heading("Slices");
  page.add_paragraph(source +
                     " Each map varies the states on its axes, and holds the others at the centre "
                     "of the starts.");
  for (int64_t player = 0; costs.defined() && player < costs.size(0); ++player) {
    page.add_figure(slice.value_map(player, costs[player]),
                    "What the rest of the play costs this player, from each state.");
  }
  if (worst_constraints.defined()) {
    page.add_figure(slice.unsafe_map(worst_constraints.amax(0)),
                    "The largest value that the constraint function takes in the rest of the play. "
                    "It is positive where a constraint is broken.");
  }
}

}  // namespace emp
