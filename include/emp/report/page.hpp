#pragma once

#include <string>
#include <vector>

#include "emp/core/json.hpp"

namespace emp {

/// One HTML file that opens offline. plotly.js is inside it, and draws the figures.
///
/// All strings are text: none is ever read as markup.
class Page {
 public:
  explicit Page(const std::string& title);

  void add_heading(const std::string& text);
  /// In a fixed-width font.
  void add_text(const std::string& text);
  /// The first row is the header.
  void add_table(const std::vector<std::vector<std::string>>& rows);
  /// A plotly figure: `data`, `layout` and perhaps `frames`.
  void add_figure(Json figure);

  void write(const std::filesystem::path& file) const;

 private:
  std::string title_;
  std::string body_;
};

}  // namespace emp
