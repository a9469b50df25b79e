#include "commands/commands.hpp"
#include "core/files.hpp"
#include "run/experiment.hpp"
#include "support/brief_runs.hpp"

namespace emp {
namespace {

CommandResult check(const std::string& name, const Overrides& overrides = {}) {
  const auto file = scratch_folder() / "checked.yaml";
  write_file(file, resolved(test_config(name, overrides)));
  return check_config({.config = file});
}

testing::AssertionResult finds(const CommandResult& outcome, int status,
                               const std::vector<std::string>& parts) {
  return outcome.status == status ? mentions(outcome.text, parts)
                                  : testing::AssertionFailure() << outcome.text;
}

TEST(Check, PassesSoundGames) {
  EXPECT_TRUE(
      finds(check("case1"), 0,
            {"Symmetry: holds", "agree with finite differences", "48 of 48", "is active in"}));
  EXPECT_TRUE(finds(check("lopsided"), 0, {"'wall'", "'spacing'"}));
  EXPECT_TRUE(finds(check("lady_in_the_lake"), 0, {"is feasible", "48 of 48"}));
}

TEST(Check, SaysWhatToChange) {
  EXPECT_TRUE(finds(check("flawed", {"game.lost_slope=1"}), 2,
                    {"terminal cost by x_1", "finite differences"}));
  EXPECT_TRUE(finds(check("flawed", {"game={favouritism: 1, control_product: 1}"}), 2,
                    {"Remove `symmetry`", "brute-force search beats"}));
  EXPECT_TRUE(finds(check("flawed", {"game.root_offset=0"}), 2, {"running cost is not finite"}));
  EXPECT_TRUE(
      finds(check("case1", {"game.domain.d=[15, 40]"}), 2, {"Widen game.domain to {d_1: [11"}));
  EXPECT_TRUE(finds(check("case1", {"game.centre=500"}), 0, {"never active"}));
  EXPECT_TRUE(finds(check("case1", {"game.radius=30"}), 2, {"already violate"}));
  EXPECT_TRUE(
      finds(check("case1", {"game={radius: 12, penalty_weight: 1}"}), 2, {"too often active"}));
}

TEST(Units, AreMeasuredAsThoseThatTheDefaultsWereWrittenFor) {
  for (const std::string name : {"case1", "case2"}) {
    const Units units = measure_units(*test_game(name));
    EXPECT_EQ(std::vector({units.time, units.cost}), std::vector(2, 1.0)) << name;
    EXPECT_NEAR(std::log2(units.gaps[0]), 0, 1) << name;
  }
  // The cars close at about 43 m/s, however long they drive on afterward.
  for (const std::string horizon : {"3", "30"})
    EXPECT_NEAR(test_game("case2", {"game.horizon=" + horizon})->info().units.pace, 1.0 / 43,
                0.003);
}

TEST(Units, FollowAGamesOwn) {
  const auto lengthened = [](const std::string& terminal_costs) {
    return Experiment::from(
        test_config("linear_quadratic", {"game.horizon=60", "game.control_costs=" + terminal_costs,
                                         "game.terminal_costs=" + terminal_costs}));
  };
  const Experiment plain = lengthened("[1, 1]");
  const Experiment costly = lengthened("[1000, 1000]");
  EXPECT_DOUBLE_EQ(plain.learning.emp.rollouts.plan.period, 1);
  EXPECT_DOUBLE_EQ(costly.learning.emp.losses.value, plain.learning.emp.losses.value / 1000);
}

TEST(OwnLoss, JoinsTheTrainingWithItsOwnKeys) {
  const auto logged = [](const Overrides& overrides) {
    Checkpoint checkpoint;
    train(brief_config("emp", overrides), checkpoint);
    const NamedNumbers& figures = checkpoint.log[1].figures;
    const auto found = std::ranges::find(figures, "safety_floor", &NamedNumbers::value_type::first);
    return found == figures.end() ? -1 : found->second;
  };
  EXPECT_EQ(logged({}), -1);
  EXPECT_NEAR(logged({"losses.safety_floor={weight: 1, margin: 1000}"}), 1000, 60);
  EXPECT_TRUE(mentions(error_of([&] { logged({"losses.safety_floor.margn=1"}); }),
                       {"safety_floor.margin"}));
}

}  // namespace
}  // namespace emp
