#include <unistd.h>

#include "apps/apps.hpp"

namespace emp {
namespace {

int occurrences(const std::string& text, const std::string& part) {
  int count = 0;
  for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1))
    ++count;
  return count;
}

TEST_F(Apps, ABrowserDrawsEveryFigureOfTheReportsAndSavesOneAsSvg) {
  if (shell("command -v chromium").status != 0) GTEST_SKIP() << "there is no chromium";
  ASSERT_EQ(run(std::string(brief_training) + " --out a").status, 0);
  ASSERT_EQ(run("saldg_train --config lady_in_the_lake --out b").status, 0);
  ASSERT_EQ(run("emp_report a b --out c").status, 0);
  for (const std::string name : {"a", "b", "c"}) {
    const std::string page = read(name + "/report.html");
    write_file(folder / "page.html", page + R"(<script>
      Plotly.toImage(document.querySelector("figure"), config.toImageButtonOptions)
        .then(image => { document.body.dataset.saved = image.slice(0, 18); });</script>)");
    const Result drawn =
        shell(fmt::format("chromium --headless {} --disable-gpu --disable-quic --no-first-run "
                          "--disable-background-networking "
                          "--disable-component-update --disable-sync --user-data-dir=profile "
                          "--virtual-time-budget=20000 --dump-dom page.html",
                          geteuid() == 0 ? "--no-sandbox" : ""));
    EXPECT_NE(drawn.out.find("data-drawn=\"true\""), std::string::npos) << name;
    EXPECT_NE(drawn.out.find("data-saved=\"data:image/svg+xml\""), std::string::npos) << name;
    EXPECT_GT(occurrences(page, "<figure>"), 4);
    EXPECT_EQ(occurrences(drawn.out, "<figure class=\"js-plotly-plot\""),
              occurrences(page, "<figure>"))
        << name;
  }
}

}  // namespace
}  // namespace emp
