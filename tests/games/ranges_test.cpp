#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>

#include "core/files.hpp"
#include "emp/controller.hpp"
#include "emp/evaluate.hpp"
#include "emp/infer.hpp"
#include "emp/train.hpp"
#include "io/starts_file.hpp"
#include "run/experiment.hpp"
#include "support/support.hpp"

namespace emp {
namespace {

Overrides ranged(Overrides more = {}) {
  more.emplace_back("game.ranges={speeds: [1, 3], length: [0.5, 1.5]}");
  return more;
}

void expect_rows_to_be_their_own_games(const Game& game) {
  const auto fixed = test_game("carts", {"game={speeds: [1.5, 2.5], length: 0.75}"});
  EXPECT_FALSE(fixed->info().is_symmetric) << "players with different parameters are not alike";
  const States at = random_states(fixed->info(), 20);
  const States with_values{
      at.times, at::cat({at.values, to_tensor(std::vector{0.75, 1.5, 2.5}).repeat({20, 1})}, 1)};
  const Tensor controls = random_tensor({20, 2});
  EXPECT_TRUE(is_close(rates(game, with_values, controls).running_costs,
                       rates(*fixed, at, controls).running_costs, 1e-12));
  EXPECT_TRUE(is_close(gaps(game, with_values), gaps(*fixed, at), 1e-12));
}

void expect_picks_to_reach_the_starts() {
  const Experiment picked = Experiment::from(test_config("carts", ranged({"game.speeds=[1, 2]"})));
  const Experiment again = Experiment::from(Config::parse(picked.yaml, "again"));
  EXPECT_EQ(again.game->info().picks.back(), 2);
  EXPECT_EQ(again.game->info().settings, test_game("carts", ranged())->info().settings);
  const Tensor drawn = picked.evaluation.stream(picked.game->info(), 50);
  EXPECT_GT(drawn.select(1, 4).std().item<double>(), 0.2);
  EXPECT_TRUE(drawn.select(1, 6).eq(2).all().item<bool>());

  const auto file = scratch_folder() / "starts.csv";
  write_file(file, "x_1,v_1,x_2,v_2,length,speeds_2\n0,2,5,2,1,3\n");
  EXPECT_TRUE(read_starts(file, picked.game->info())[0].slice(0, 4).equal(
      to_tensor(std::vector{1.0, 1.0, 3.0})));
  write_file(file, "x_1,v_1,x_2,v_2,length\n0,2,5,2,1\n0,2,5,2,9\n");
  EXPECT_TRUE(mentions(error_of([&] { read_starts(file, picked.game->info()); }),
                       {"starts.csv:3", "length = 9", "outside the range"}));
  EXPECT_TRUE(mentions(error_of([] { test_game("carts", ranged({"game.length=2"})); }),
                       {"game.length", "outside the range"}));
}

void expect_speeds_to_be_inferred(const TrainedModel& model, double noise) {
  const Tensor start = to_tensor(std::vector{0.5, 2.0, 5.5, 2.0, 1.0, 1.4, 2.7}, {1, 7});
  const Trajectories played =
      simulate(model.game(), self_play(model.policy()), start, TimeGrid::covering(1, 0.04, 0.04));
  const Tensor seen = played.states.select(1, 0).slice(1, 0, 4);
  const auto found =
      infer(model, {played.times.select(1, 0), seen + noise * random_tensor(seen.sizes())});
  EXPECT_FALSE(found[0].is_identified) << "carts that never meet show nothing of their length";
  for (const int i : {1, 2}) {
    EXPECT_TRUE(found[i].is_identified);
    EXPECT_LT(found[i].lower, start[0][4 + i].item<double>());
    EXPECT_GT(found[i].upper, start[0][4 + i].item<double>());
  }
}

// One test, since each would compile the game again.
TEST(Ranges, OneModelServesEveryValue) {
  const auto game = test_game("carts", ranged());
  const GameInfo& info = game->info();
  ASSERT_EQ(info.state_names, (std::vector<std::string>{"x_1", "v_1", "x_2", "v_2", "length",
                                                        "speeds_1", "speeds_2"}));
  ASSERT_TRUE(info.is_symmetric);
  EXPECT_EQ(info.next_seat, (std::vector{2, 3, 0, 1, 4, 6, 5}));
  expect_rows_to_be_their_own_games(*game);
  expect_picks_to_reach_the_starts();

  const TrainedModel model = train(test_config(
      "carts",
      ranged({"recipe=anchored", "training.steps=600", "anchors={starts: 100, steps: 300}"})));
  const Scores scores = evaluate(model, {.settings = {"evaluation.starts=40"}});
  EXPECT_NEAR(scores.controllers.at("network").cost_ratio.value_or(0), 1, 0.1);
  EXPECT_FALSE(scores.metrics["by_parameter"]["speeds_2"].empty());
  EXPECT_EQ(model.query(0, 0, std::vector{0.0, 2.0, 5.0, 2.0, 1.0, 2.0, 3.5}).status,
            QueryStatus::outside_range);
  for (const double noise : {0.02, 0.0}) expect_speeds_to_be_inferred(model, noise);

  model.save(scratch_folder() / "ranged");
  const Experiment wider =
      Experiment::from(test_config("carts", {"game.ranges={speeds: [0, 9], length: [0.5, 1.5]}"}));
  EXPECT_TRUE(
      mentions(error_of([&] { StoredRun::load(scratch_folder() / "ranged", wider, at::kCPU); }),
               {"game.ranges.speeds_1"}));
}

TEST(Ranges, RefusesWhatIsNotARealParameterThatTheClassOnlyStores) {
  const auto fault = [](const std::string& ranges) {
    return error_of([&] { test_game("carts", {"game.ranges=" + ranges}); });
  };
  EXPECT_TRUE(mentions(fault("{lenght: [1, 2]}"), {"'lenght'", "Did you mean 'length'"}));
  EXPECT_TRUE(mentions(fault("{drag: [0, 1]}"), {"game.ranges.drag", "compute nothing else"}));
  EXPECT_TRUE(mentions(fault("{wheels: [2, 6]}"), {"game.ranges.wheels", "double"}));
  EXPECT_TRUE(mentions(fault("{length: [-1, 1]}"), {"game.length", "above 0"}));
  EXPECT_TRUE(mentions(fault("{length: [2, 1]}"), {"game.ranges.length", "lower below upper"}));
}

}  // namespace
}  // namespace emp
