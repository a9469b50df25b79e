#pragma once

#include <string>
#include <vector>

#include "emp/core/json.hpp"
#include "report/summary.hpp"

namespace emp {

/// One HTML file that opens offline. It holds plotly.js, and the style and scripts of
/// `configs/report`, which draw the figures.
///
/// All strings are text: none is ever read as markup.
class Page {
 public:
  explicit Page(const std::string& title);
  /// Begins with the summary's verdict, notes and tables.
  explicit Page(const Summary& summary);

  void add_heading(const std::string& text);
  void add_paragraph(const std::string& text);
  /// In a fixed-width font.
  void add_text(const std::string& text);
  /// The first row is the header.
  void add_table(const std::vector<std::vector<std::string>>& rows);
  void add_table(const Summary::Table& table);
  /// A plotly figure: `data` and `layout`. The caption says how to read it.
  void add_figure(Json figure, const std::string& caption = "");
  /// Figures that move together, under one set of controls. `replay.js` describes the timeline.
  void add_replay(Json timeline, std::vector<Json> figures);

  void write(const std::filesystem::path& file) const;

 private:
  void add_verdict(const Verdict& verdict);

  std::string title_;
  std::string body_;
};

}  // namespace emp
