#include "emp/run/starts_file.hpp"

#include <ATen/TensorOperators.h>
#include <fmt/format.h>

#include "support/support.hpp"

namespace emp {
namespace {

Tensor parse(const std::string& text) { return parse_columns(text, "starts.csv", {"d_1", "v_1"}); }

TEST(StartsFile, ReadsTheFormsThatPeopleSave) {
  const Tensor expected = to_tensor(std::vector{15.5, 20.0, 16.0, 10'000.0}, {2, 2});
  for (const std::string text :
       {"d_1,v_1\n15.5,20\n16,10000\n", "note,v_1,d_1\n\"a, \"\"b\"\"\nc\",20,15.5\n,1e4,16",
        "\xEF\xBB\xBF\"d_1\",\"v_1\"\r\n\"15.5\",\"20\"\r\n\r\n,\r\n16,10_000,\r\n",
        "My starts\n\nD 1; V_1\n15,5; 20\n16;1e4\n", "d_1\tv_1\r15.5\t+20\r16\t10000\r"}) {
    EXPECT_TRUE(parse(text).equal(expected)) << text;
  }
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
      const std::string quote = text.find(separator) != std::string::npos ? "\"" : pick({"", "\""});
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
