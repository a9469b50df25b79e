// Games with one player and with three, from the command line.

#include <cmath>

#include <Eigen/Core>

#include "apps/apps.hpp"
#include "commands/commands.hpp"
#include "emp/core/tensor_file.hpp"
#include "io/starts_file.hpp"
#include "support/brief_runs.hpp"

namespace emp {
namespace {

/// The test games are not in the apps, so these call the commands that the apps do.
class Players : public Apps {
 protected:
  CommandOptions options(const std::string& game, const std::string& out,
                         const Overrides& settings = {}) const {
    write_file(folder / "game.yaml", resolved(test_config(game, settings)));
    return {.config = folder / "game.yaml", .out = folder / out};
  }
  static Overrides briefly(const std::string& method = "emp") {
    return {"method=" + method, "training={steps: 1500, validation_starts: 32}",
            "evaluation.starts=40", "network.width=32",
            method == "emp" ? "refinement={cycles: 1, steps: 100}" : "ehpinn.data_starts=100"};
  }
};

TEST_F(Players, ThreeUnequalOnesMatchTheirRiccatiSolutions) {
  // With V = a x², the feedback equilibrium has -ȧ = q + a²/r - 2 a Σ a/r, and the open-loop one
  // has costates 2 a x with -ȧ = q - a Σ a/r.
  const Eigen::Array3d r(1, 2, 0.5);
  const Eigen::Array3d q(1, 3, 0.75);
  Eigen::Array3d feedback(0.5, 2, 0.5);
  Eigen::Array3d open_loop = feedback;
  constexpr int steps = 100'000;
  for (int step = 0; step < steps; ++step) {
    feedback += (q + feedback.square() / r - 2 * feedback * (feedback / r).sum()) / steps;
    open_loop += (q - open_loop * (open_loop / r).sum()) / steps;
  }

  write_file(folder / "start.csv", "x\n1\n");
  for (const auto& [solver, gains] : {std::pair{"bvp", open_loop}, {"ilq", feedback}}) {
    CommandOptions solve = options("three_pulls", solver, {"ilq.step=2e-4", "ilq.tolerance=1e-7"});
    solve.solver = solver;
    solve.starts = folder / "start.csv";
    ASSERT_EQ(solve_game(solve).status, 0);
    const Eigen::Array3d controls = -gains / r;
    EXPECT_TRUE(
        is_close(read_columns(folder / solver / "trajectories.csv", {"u_1", "u_2", "u_3"})[0],
                 to_tensor({controls.data(), 3}), 1e-3))
        << solver;
  }
  EXPECT_TRUE(
      is_close(read_columns(folder / "ilq/solutions.csv", {"value_1", "value_2", "value_3"})[0],
               to_tensor({feedback.data(), 3}), 1e-3));

  ASSERT_EQ(train_run(options("three_pulls", "emp", briefly())).status, 0);
  EXPECT_LT(metrics("emp")["control_rmae"]["u"], 0.05);
}

TEST_F(Players, IdenticalOnesShareANetworkAndStayApart) {
  for (const std::string method : {"emp", "ehpinn"}) {
    const CommandResult outcome = train_run(options("queue", method, briefly(method)));
    EXPECT_EQ(metrics(method)["verdict"]["status"], "ok") << outcome.text;
    EXPECT_EQ(metrics(method)["controllers"]["network"]["collisions"], 0);
    EXPECT_TRUE(read(method + "/plays.csv").starts_with("start,cost_1,cost_2,cost_3,min_gap,"));
    EXPECT_FALSE(load_tensors(folder / method / "model.pt").contains("cost.1.layers.0.bias"));
  }
  EXPECT_EQ(evaluate_run({.run = folder / "emp", .opponent = "adversarial"}).status, 0);
  EXPECT_EQ(metrics("emp/eval")["controllers"]["network"]["violations_by_player"]["next"].size(),
            3);
}

TEST_F(Players, OneAloneHasNoGhost) {
  ASSERT_EQ(train_run(options("alone", "a", briefly())).status, 0);
  EXPECT_TRUE(read("a/plays.csv").starts_with("start,cost_1,min_gap,"));
  EXPECT_NEAR(metrics("a")["controllers"]["network"]["cost_ratio"], 1, 0.005);
  EXPECT_TRUE(
      mentions(error_of([&] { evaluate_run({.run = folder / "a", .opponent = "constant"}); }),
               {"one player"}));
}

TEST_F(Players, ABaselineForTwoRefusesByName) {
  for (const std::string method : {"epiml", "eppo", "maddpg"})
    EXPECT_TRUE(mentions(error_of([&] { options("queue", "a", {"method=" + method}); }),
                         {method, "two players", "has 3"}));
}

}  // namespace
}  // namespace emp
