#pragma once

#include <cmath>
#include <map>
#include <numbers>
#include <string>
#include <vector>

namespace emp {

/// What a game's optional `draw` member draws on, for the report. It is called for each moment of a
/// play in turn, and the points of one name join into a line.
///
///     void draw(auto& canvas, const Vec<double, 4>& x) const {
///       canvas.axes("The road", {"along the road, m", "across the road, m"});
///       canvas.body("The road", "car", {x[0], x[1]}, 0.75);
///       canvas.circle("The road", 30, 2, 0.5);
///     }
///
/// A view with a body, a box or a circle has the same scale on every axis.
class Canvas {
 public:
  /// A list for each coordinate.
  using Line = std::vector<std::vector<double>>;
  struct View {
    std::map<std::string, Line> lines;
    std::map<std::vector<double>, Line> scenery;  ///< By its numbers, so each is drawn once.
    std::map<std::string, double> radii;          ///< Of the lines that are bodies.
    std::vector<std::string> axes;
  };

  /// A label for each coordinate. Without them the axes are x, y and z.
  void axes(const std::string& view, const std::vector<std::string>& labels) {
    views[view].axes = labels;
  }

  /// With two coordinates, or three.
  void point(const std::string& view, const std::string& name, const std::vector<double>& at) {
    Line& line = views[view].lines[name];
    line.resize(at.size());
    for (std::size_t i = 0; i < at.size(); ++i) line[i].push_back(at[i]);
  }

  /// A point with a disc or ball around it. Choose radii at which bodies touch when they collide.
  void body(const std::string& view, const std::string& name, const std::vector<double>& at,
            double radius) {
    point(view, name, at);
    views[view].radii[name] = radius;
  }

  void box(const std::string& view, double left, double bottom, double right, double top) {
    views[view].scenery[{left, bottom, right, top}] = {{left, right, right, left, left},
                                                       {bottom, bottom, top, top, bottom}};
  }

  void circle(const std::string& view, double x, double y, double radius) {
    constexpr int pieces = 96;
    Line& line = views[view].scenery[{x, y, radius}];
    line.resize(2);
    for (std::size_t k = line[0].size(); k <= pieces; ++k) {
      const double angle = 2 * std::numbers::pi * static_cast<double>(k) / pieces;
      line[0].push_back(x + radius * std::cos(angle));
      line[1].push_back(y + radius * std::sin(angle));
    }
  }

  std::map<std::string, View> views;
};

}  // namespace emp
