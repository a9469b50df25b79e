#include <regex>

#include "apps/apps.hpp"

namespace emp {
namespace {

TEST_F(Apps, AMissingOrMistypedMemberGivesOneReadableCompileError) {
  const std::string example = read_file(EMP_SOURCE_DIR "/examples/crosswalk/crosswalk.cpp", 1);
  for (const auto& [right, wrong, hint] :
       {std::tuple{"T terminal_cost", "T termnial_cost",
                   "needs: template <class T> EMP_HD T terminal_cost"},
        {"auto constraints", "auto constrains", "with `gaps` needs"},
        {R"("x", "y")", R"("x")", "dynamics(T t"}}) {
    write_file(folder / "game.cpp", std::regex_replace(example, std::regex(right), wrong));
    const Result result = shell(EMP_COMPILER " -std=c++23 -fsyntax-only -I'" EMP_SOURCE_DIR
                                             "/include' game.cpp 2>&1 | grep 'error:'");
    EXPECT_EQ(std::ranges::count(result.out, '\n'), 1) << result.out;
    EXPECT_TRUE(mentions(result.out, {hint}));
  }
}

}  // namespace
}  // namespace emp
