#include "emp/run/starts_file.hpp"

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
