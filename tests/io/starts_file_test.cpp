#include "io/starts_file.hpp"

#include <ATen/TensorOperators.h>
#include <fmt/format.h>

#include "core/files.hpp"
#include "support/logged.hpp"
#include "support/support.hpp"

namespace emp {
namespace {

Tensor parse(const std::string& text) {
  Signature game;
  game.state_names = {"d_1", "v_1"};
  game.is_periodic = {false, false};
  game.domain = {{15, 15}, {105, 32}};
  write_file(scratch_folder() / "starts.csv", text);
  return read_starts(scratch_folder() / "starts.csv", game);
}

TEST(StartsFile, ReadsTheFormsThatPeopleSave) {
  const Tensor expected = to_tensor(std::vector{15.5, 20.0, 16.0, 10'000.0}, {2, 2});
  for (const std::string text :
       {"d_1,v_1\n15.5,20\n16,10000\n", "note,v_1,d_1\n\"a, \"\"b\"\"\nc\",20,15.5\n,1e4,16",
        "\xEF\xBB\xBF\"d_1\",\"v_1\"\r\n\"15.5\",\"20\"\r\n\r\n,\r\n16,10_000,\r\n",
        "My starts\n\nD 1; V_1\n15,5; 20\n16;1e4\n", "d_1\tv_1\r15.5\t+20\r16\t10000\r"}) {
    EXPECT_TRUE(parse(text).equal(expected)) << text;
  }
}

TEST(StartsFile, ReadsWhatOtherProgramsWrite) {
  const Tensor expected = stack_points({{15.5, 20}, {16, 21.25}});
  std::string preamble;
  for (int line = 0; line < 2000; ++line) preamble += "# key: value\n";
  for (const std::string& text :
       std::vector<std::string>{"1.55e+01 2.0e+01\n1.6e+01 2.125e+01\n",
                                "15.5,20\n16,21.25\n",
                                "15,5;20\n16;21,25\n",
                                "% by hand\n   15.5   20 \n   16\t21.25\n",
                                "# v_1 d_1\n20 15.5\n21.25 16\n",
                                "# v_1,d_1\n20,15.5\n21.25,16\n",
                                "# columns: v_1 [m/s] d_1 [m]\n20,15.5\n21.25,16\n",
                                "# d_1,v_1\nv_1,d_1\n20,15.5\n21.25,16\n",
                                "\"d_1\",\"v_1\"\n\"1\",15.5,20\n\"7\",16,21.25\n",
                                "\"d.1\" \"v.1\"\n\"a\" 15.5 20\n\"b\" 16 21.25\n",
                                "d_1 v_1\n1 15.5 20\n2 16 21.25\n",
                                ",d_1,v_1\n0,15.5,20\n1,16,21.25\n",
                                "d_1 [m],v_1 (m/s)\n15.5,20\n16,21.25\n",
                                "d_1,v_1\nm,m/s\n15.5,20\n16,21.25\n",
                                "d_1,v_1\n15.5,20\n# 1,2\n#3,4\n#\n16,21.25\n",
                                "name,d_1,v_1\n#1,15.5,20\n#2,16,21.25\n",
                                "```csv\nd_1,v_1\n15.5,\u00A020\n16,21.25\n```",
                                "| d_1 | v_1 |\n|---|---|\n| 15.5 | 20 |\n| 16 | 21.25 |\n",
                                "name,d_1,v_1\na,15.5,20\nb,16,21.25\nTotal,31.5,41.25\n",
                                "name,d_1,v_1\na,15.5,20\ntotal stop,16,21.25\n",
                                preamble + "d_1,v_1\n15.5,20\n16,21.25"}) {
    EXPECT_TRUE(parse(text).equal(expected)) << text;
  }
  for (const std::string row : {"1,016.5;\u22122.5", "1.016,5;(2,5)", "1 016.5;2.5-"})
    EXPECT_TRUE(parse("d_1;v_1\n" + row).equal(stack_points({{1016.5, -2.5}}))) << row;
}

TEST(StartsFile, SaysWhatItAssumesOrLeavesOut) {
  const auto warnings = [](const std::string& text) { return warnings_of([&] { parse(text); }); };
  EXPECT_EQ(warnings("# A note\nd_1,v_1\n14,33\n"), "");
  EXPECT_TRUE(mentions(warnings("16,20\n"), {"no header", "order: d_1, v_1"}));
  EXPECT_TRUE(mentions(warnings("d_1,v_1 [km/h]\n16,20\n"), {"not converted", "v_1 [km/h]"}));
  EXPECT_TRUE(mentions(warnings("d_1,v_1\n# 17,21\n16,20\n"), {"starts.csv:2", "left out"}));
  EXPECT_TRUE(mentions(warnings("name,d_1,v_1\na,16,20\nb,17,21\nTotal,33,41\n"),
                       {"starts.csv:4", "total", "left out"}));
  EXPECT_TRUE(mentions(warnings("d_1,v_1\n16,20\n\n17,72\n"),
                       {"starts.csv:4", "start 1", "v_1 = 72", "far outside"}));
}

TEST(StartsFile, ReadsRandomNumbersInRandomMixturesOfThoseForms) {
  for (int trial = 0; trial < 300; ++trial) {
    const RandomStream random(Purpose::checks, trial);
    int draws = 0;
    const auto pick = [&](const std::vector<std::string>& forms) {
      return forms[static_cast<std::size_t>(
          random.uniform(draws++, 0, static_cast<double>(forms.size())))];
    };
    const std::string separator = pick({",", ";", "\t"});
    const std::string newline = pick({"\n", "\r\n", "\r"});
    const std::string mark = pick({".", ","});
    const auto cell = [&](std::string text) {
      if (const std::size_t point = text.find('.'); point != std::string::npos)
        text.replace(point, 1, mark);
      const std::string quote = text.contains(separator) ? "\"" : pick({"", "\""});
      return fmt::format("{0}{1}{2}{1}", pick({"", " "}), quote, text);
    };

    const Tensor numbers = random_tensor({4, 2}, trial) * std::pow(10, trial % 9 - 4);
    std::string text = pick({"", "\xEF\xBB\xBF"}) + pick({"", "Starts, by hand" + newline});
    text += fmt::format("{1}{0}{2}{0}{3}", separator, cell(pick({"v_1", "V 1"})), cell("note"),
                        cell(pick({"d_1", "D1"})));
    for (const Tensor& row : numbers.unbind()) {
      const auto number = [&](int column) {
        return cell(fmt::format(fmt::runtime(pick({"{}", "{:+}", "{:.17e}", "{:.17E}"})),
                                row[column].item<double>()));
      };
      text += newline;
      text += pick({"", newline, separator + newline});
      text +=
          fmt::format("{1}{0}{2}{0}{3}", separator, number(1), cell(pick({"", "é"})), number(0));
    }
    EXPECT_TRUE(parse(text + pick({"", newline})).equal(numbers)) << text;
  }
}

TEST(StartsFile, NamesTheLineAndColumnOfAFault) {
  const auto refusal = [](const std::string& text) { return error_of([&] { parse(text); }); };
  EXPECT_TRUE(mentions(refusal("d_1,speed\n1,2\n"), {"starts.csv:1", "no column 'v_1'"}));
  EXPECT_TRUE(mentions(refusal("x,speed\n1,2\n"), {"Wanted: d_1, v_1", "Found: x, speed"}));
  EXPECT_TRUE(mentions(refusal("1,2,3\n"), {"Wanted: d_1, v_1", "Found: 1, 2, 3"}));
  EXPECT_TRUE(mentions(refusal("0,1\n16,20\n"), {"Found: 0, 1"}));
  EXPECT_TRUE(mentions(refusal("# v_1 distance\n20 16\n"), {"no column 'd_1'"}));
  EXPECT_TRUE(mentions(refusal("d_1 v_1 mass\n16 20\n"), {"starts.csv:2", "2 cells"}));
  EXPECT_TRUE(mentions(refusal("d_1,v_1\n1,5,20\n"), {"3 cells", "decimal commas"}));
  for (const std::string row : {"#N/A,20", "nan,nan", "16m,20m", "-,20"})
    EXPECT_TRUE(mentions(refusal("d_1,v_1\n" + row + "\n16,20\n"), {"starts.csv:2", "finite"}));
  EXPECT_TRUE(mentions(refusal("d_1,v_1,v_1\n1,2,3\n"), {"more than one column 'v_1'"}));
  EXPECT_TRUE(mentions(refusal("d_1,v_1\n1,2\n3\n"), {"starts.csv:3", "'v_1'"}));
  EXPECT_TRUE(mentions(refusal("d_1,v_1\nnan,2\n"), {"starts.csv:2", "'d_1'", "finite"}));
  EXPECT_TRUE(mentions(refusal("d_1,v_1\n15,5,20,1\n"), {"4 cells", "decimal commas"}));
  EXPECT_TRUE(mentions(refusal("d_1;v_1\n1,250;20\n"), {"decimals or thousands"}));
  EXPECT_TRUE(mentions(refusal("d_1;v_1\n1,5;2.5\n"), {"mixes"}));
  EXPECT_TRUE(mentions(refusal("d_1,v_1\n\"1,2\n"), {"quote"}));
  EXPECT_TRUE(mentions(refusal("d_1,v_1\n"), {"no rows"}));
  EXPECT_TRUE(mentions(refusal(""), {"empty"}));
}

}  // namespace
}  // namespace emp
