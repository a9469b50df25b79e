#include "emp/report/page.hpp"

#include <map>

#include <fmt/format.h>

#include "emp/core/files.hpp"

namespace emp {
namespace {

constexpr std::string_view head = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
  body { font: 15px system-ui, sans-serif; color: #222; margin: 2em auto; max-width: 1240px; padding: 0 1em; }
  h1 { font-size: 1.5em; }
  h2 { font-size: 1.15em; margin-top: 1.6em; border-bottom: 1px solid #ddd; }
  pre { background: #f6f7f9; padding: 1em; overflow-x: auto; }
  table { border-collapse: collapse; display: block; overflow-x: auto; }
  th, td { border-bottom: 1px solid #ddd; padding: 0.3em 0.8em; text-align: left; }
  figure { display: inline-block; width: min(600px, 100%); height: 420px; margin: 4px; vertical-align: top; }
</style>
)";

constexpr std::string_view drawing = R"(<script>
const config = {responsive: true, displaylogo: false, showSendToCloud: false, toImageButtonOptions: {format: "svg"}};
Promise.all([...document.querySelectorAll("figure")].map(figure =>
  Plotly.newPlot(figure, {...JSON.parse(figure.firstChild.textContent), config})
)).then(() => { document.body.dataset.drawn = true; });
</script>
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

}  // namespace

Page::Page(const std::string& title) : title_(escape(title)) {}

void Page::add_heading(const std::string& text) {
  body_ += fmt::format("<h2>{}</h2>\n", escape(text));
}
void Page::add_text(const std::string& text) {
  body_ += fmt::format("<pre>{}</pre>\n", escape(text));
}

void Page::add_table(const std::vector<std::vector<std::string>>& rows) {
  body_ += "<table>\n";
  for (const auto& row : rows) {
    body_ += "<tr>";
    for (const std::string& cell : row)
      body_ += fmt::format("<{0}>{1}</{0}>", &row == &rows.front() ? "th" : "td", escape(cell));
    body_ += "</tr>\n";
  }
  body_ += "</table>\n";
}

void Page::add_figure(Json figure) {
  escape_strings(figure);
  body_ += fmt::format(R"(<figure><script type="application/json">{}</script></figure>)",
                       figure.dump(-1, ' ', false, Json::error_handler_t::replace));
}

void Page::write(const std::filesystem::path& file) const {
  write_file(
      file, fmt::format("{0}<title>{1}</title>\n<h1>{1}</h1>\n{2}\n<script>{3}</script>\n{4}", head,
                        title_, body_, read_file(data_folder() / "plotly.min.js", 64), drawing));
}

}  // namespace emp
