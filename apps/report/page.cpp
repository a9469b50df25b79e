#include "report/page.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "core/files.hpp"

namespace emp {
namespace {

constexpr std::string_view skeleton = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>{style}</style>
<h1>{title}</h1>
{body}
<script>{plotly}</script>
<script>{figures}{replay}</script>
<script>drawReport();</script>
</html>
)";

std::string replace(std::string_view text, const std::map<char, std::string_view>& replacements) {
  std::string result;
  for (const char c : text) {
    const auto found = replacements.find(c);
    result += found == replacements.end() ? std::string_view(&c, 1) : found->second;
  }
  return result;
}

std::string escape(std::string_view text) {
  return replace(text, {{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}});
}

/// plotly reads tags in titles and names. With no `<` left, the JSON cannot end its script either.
void escape_strings(Json& value) {
  if (value.is_string()) value = escape(value.get<std::string>());
  if (!value.is_structured()) return;
  for (Json& item : value) escape_strings(item);
}

std::string as_script(Json value) {
  escape_strings(value);
  return fmt::format(R"(<script type="application/json">{}</script>)",
                     value.dump(-1, ' ', false, Json::error_handler_t::replace));
}

/// The cells, and empty ones up to `width`.
std::string html_cells(std::string_view tag, std::vector<std::string> cells, std::size_t width) {
  cells.resize(width);
  std::string html;
  for (const std::string& cell : cells) html += fmt::format("<{0}>{1}</{0}>", tag, escape(cell));
  return html;
}

}  // namespace

Page::Page(const std::string& title) : title_(escape(title)) {}

Page::Page(const Summary& summary) : Page(summary.title) {
  add_verdict(summary.verdict);
  for (const std::string& note : summary.notes) add_paragraph(note);
  if (!summary.tables.empty()) add_heading("Results");
  for (const Summary::Table& table : summary.tables) add_table(table);
}

void Page::add_verdict(const Verdict& verdict) {
  static const std::map<Verdict::Status, std::string_view> meanings{
      {Verdict::Status::ok, "No check found a fault."},
      {Verdict::Status::doubtful, "Read why before you rely on these results."},
      {Verdict::Status::failed, "Do not rely on these results."}};
  body_ += fmt::format(R"(<section class="verdict {0}"><p><b>Verdict: {0}.</b> {1}</p><ul>)",
                       name_of(verdict.status()), meanings.at(verdict.status()));
  for (const Verdict::Reason& reason : verdict.reasons)
    body_ += fmt::format("<li>{} <i>{}</i></li>", escape(reason.finding), escape(reason.advice));
  body_ += "</ul></section>\n";
}

void Page::add_heading(const std::string& text) {
  body_ += fmt::format("<h2>{}</h2>\n", escape(text));
}

void Page::add_paragraph(const std::string& text) {
  body_ += fmt::format("<p>{}</p>\n", escape(text));
}

void Page::add_text(const std::string& text) {
  body_ += fmt::format("<pre>{}</pre>\n", escape(text));
}

void Page::add_table(const std::vector<std::vector<std::string>>& rows) {
  body_ += "<table>\n";
  for (const auto& row : rows) {
    body_ += fmt::format("<tr>{}</tr>\n",
                         html_cells(&row == &rows.front() ? "th" : "td", row, row.size()));
  }
  body_ += "</table>\n";
}

void Page::add_table(const Summary::Table& table) {
  std::size_t width = table.columns.size();
  for (const Summary::Row& row : table.rows) width = std::max(width, row.cells.size());
  body_ += fmt::format("<table class=\"summary\">\n<tr><th>{}</th>{}<th></th></tr>\n",
                       escape(table.title), html_cells("th", table.columns, width));
  for (const Summary::Row& row : table.rows) {
    body_ += fmt::format("<tr><td>{}</td>{}<td>{}</td></tr>\n", escape(row.label),
                         html_cells("td", row.cells, width), escape(row.meaning));
  }
  body_ += "</table>\n";
}

void Page::add_figure(Json figure, const std::string& caption) {
  body_ += fmt::format("<div class=\"card\"><figure>{}</figure><p>{}</p></div>\n",
                       as_script(std::move(figure)), escape(caption));
}

void Page::add_replay(Json timeline, std::vector<Json> figures) {
  body_ += R"(<section class="replay">)" + as_script(std::move(timeline));
  for (Json& figure : figures) add_figure(std::move(figure));
  body_ += "</section>\n";
}

void Page::write(const std::filesystem::path& file) const {
  const auto shipped = [](const char* name) { return read_file(data_folder() / name, 64); };
  write_file(file, fmt::format(skeleton, fmt::arg("title", title_), fmt::arg("body", body_),
                               fmt::arg("style", shipped("configs/report/page.css")),
                               fmt::arg("plotly", shipped("plotly.min.js")),
                               fmt::arg("figures", shipped("configs/report/figures.js")),
                               fmt::arg("replay", shipped("configs/report/replay.js"))));
}

}  // namespace emp
