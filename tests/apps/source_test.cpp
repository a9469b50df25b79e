// `game.source`.

#include "apps/apps.hpp"

namespace emp {
namespace {

constexpr const char* game_file = R"(#include "emp/game.hpp"
#include "weight.hpp"
using namespace emp;
struct Own {
  static constexpr auto states = names("x");
  static constexpr auto controls = per_player(names("u"));
  template <class T> EMP_HD Vec<T, 1> dynamics(T, const Vec<T, 1>&, const Vec<T, 1>& u) const { return u; }
  template <class T> EMP_HD T running_cost(int, T, const Vec<T, 1>&, const Vec<T, 1>& u) const { return square(u[0]); }
  template <class T> EMP_HD T terminal_cost(int, const Vec<T, 1>& x) const { return weight * square(x[0]); }
};
EMP_REGISTER_GAME(Own, "own");
)";

class Source : public Apps {
 protected:
  void SetUp() override {
    fs::create_directories(folder / "my $game");
    write_file(folder / "my $game/own.cpp", game_file);
    write_file(folder / "my $game/weight.hpp", "constexpr double weight = 1;\n");
    write_file(folder / "my $game/own.yaml",
               "game: {name: own, source: own.cpp, horizon: 1, controls: {u: [-9, 9]}, starts: {x: "
               "[1, 1.0001]}, domain: {x: [-2, 2]}}\nevaluation.starts: 2\n");
  }
  const std::string config = " --config 'my $game/own.yaml'";
};

TEST_F(Source, IsCompiledOnceAndAgainWhenAHeaderChanges) {
  EXPECT_TRUE(mentions(run("emp_solve --out first" + config).err, {"compiling"}));
  EXPECT_NEAR(metrics("first")["mean_cost"], 1.0 / 2, 1e-3);
  const Result trained = run(
      "emp_train --out run --set training.steps=9 --set 'anchors={starts: 2, steps: 2}'" + config);
  EXPECT_TRUE(trained.has_verdict());
  EXPECT_FALSE(mentions(trained.err, {"compiling"}));
  EXPECT_EQ(shell("cd run && emp_export . --force").status, 0);
  EXPECT_TRUE(mentions(read("run/controller.hpp"), {"constexpr double weight = 1;"}));

  write_file(folder / "my $game/weight.hpp", "constexpr double weight = 3;\n");
  run("emp_solve --out second" + config);
  EXPECT_NEAR(metrics("second")["mean_cost"], 3.0 / 4, 1e-3);
  EXPECT_TRUE(mentions(run("emp_eval run").err, {"has changed", "terminal_cost"}));
}

TEST_F(Source, ThatDoesNotCompileShowsTheUsersOwnLineFirst) {
  write_file(folder / "my $game/weight.hpp", "constexpr double wieght = 1;\n");
  const Result result = run("emp_check --quiet" + config);
  EXPECT_EQ(result.status, 2);
  EXPECT_TRUE(mentions(result.err.substr(0, result.err.find("The compiler's output")),
                       {"own.cpp:9:", "weight"}));
  EXPECT_TRUE(mentions(run("emp_check --set game.source=gone.cpp" + config).err,
                       {"gone.cpp", "is no file"}));
}

}  // namespace
}  // namespace emp
