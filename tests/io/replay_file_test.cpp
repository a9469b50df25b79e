#include "io/replay_file.hpp"

#include <ATen/TensorOperators.h>

#include "core/files.hpp"
#include "support/logged.hpp"
#include "support/support.hpp"

namespace emp {
namespace {

class ReplayFile : public testing::Test {
 protected:
  /// Over three periods of a second, from three starts.
  Replay read(const std::string& text) const {
    write_file(file, text);
    return read_replay(file, game->info(), TimeGrid::covering(3, 1, 1), starts);
  }
  /// The second player's control, start by start.
  std::vector<double> played(const std::string& text) const {
    const Tensor controls = read(text).controls;
    EXPECT_TRUE(controls.select(2, 0).eq(0).all().item<bool>());
    const Tensor own = controls.select(2, 1).t().contiguous();
    return {own.data_ptr<double>(), own.data_ptr<double>() + own.numel()};
  }
  std::vector<bool> covered(const std::string& text) const {
    const Tensor flags = read(text).is_covered;
    const std::span each(flags.data_ptr<bool>(), flags.numel());
    return {each.begin(), each.end()};
  }
  std::string refusal(const std::string& text) const {
    return error_of([&] { read(text); });
  }
  std::string warnings(const std::string& text) const {
    return warnings_of([&] { read(text); });
  }

  using Controls = std::vector<double>;
  std::shared_ptr<const Game> game = test_game("case1");
  Tensor starts = stack_points({{16, 20, 18, 22}, {17, 21, 15, 19}, {19, 24, 20, 18}});
  std::string file = scratch_folder() / "replay.csv";
};

TEST_F(ReplayFile, EachStartGetsTheScriptOfItsNumber) {
  const std::string text = "start,t,d_1,u_2\n2,0,19,4\n0,1,,-2\n0,0,16,1\n7,0,15,5\n";
  EXPECT_EQ(played(text), Controls({1, -2, -2, 0, 0, 0, 4, 4, 4}));
  EXPECT_EQ(covered(text), std::vector({true, false, true}));
  EXPECT_EQ(warnings(text), "");
}

TEST_F(ReplayFile, OneScriptServesAllStarts) {
  for (const std::string text : {"t,u_2\n0,-2.5\n1,0\n", "start,time,u_2\n5,0,-2.5\n5,1,0\n",
                                 "start,t,d_1,u_2\n0,0,15,-2.5\n0,1,35,0\n"}) {
    EXPECT_EQ(played(text), Controls({-2.5, 0, 0, -2.5, 0, 0, -2.5, 0, 0})) << text;
    EXPECT_EQ(covered(text), std::vector(3, true));
  }
  EXPECT_EQ(covered("start,t,d_1,u_2\n1,0,17,3\n"), std::vector({false, true, false}));
}

TEST_F(ReplayFile, MayCountFromOneUnlessItsStatesSayOtherwise) {
  const std::string text = "start,t,u_2\n1,0,-2\n2,0,3\n3,0,-4\n";
  EXPECT_EQ(played(text), Controls({-2, -2, -2, 3, 3, 3, -4, -4, -4}));
  EXPECT_TRUE(mentions(warnings(text), {"from 1"}));
  EXPECT_EQ(covered("start,t,d_1,u_2\n1,0,16,1\n2,0,17,1\n"), std::vector({true, true, false}));
  EXPECT_EQ(covered("start,t,d_1,u_2\n1,0,17,1\n2,0,19,1\n"), std::vector({false, true, true}));
}

TEST_F(ReplayFile, IsRefusedIfItIsFromOtherStarts) {
  EXPECT_TRUE(mentions(refusal("start,t,v_2,u_2\n0,0,22.001,1\n1,0,18,1\n"),
                       {"replay.csv:3", "start 1", "v_2 = 18", "19 here"}));
  EXPECT_TRUE(mentions(refusal("start,t,u_2\n3,0,1\n4,0,1\n"), {"replay.csv", "covers none"}));
}

TEST_F(ReplayFile, NamesTimesThatDoNotFitTheHorizon) {
  EXPECT_TRUE(mentions(refusal("t,u_2\n0,0\n500,-5\n3000,0\n"),
                       {"replay.csv:4", "t = 3000", "horizon of 3", "milliseconds"}));
  EXPECT_TRUE(mentions(refusal("t,u_2\n0.02,0\n"), {"replay.csv:2", "no row for t = 0"}));
  EXPECT_TRUE(mentions(warnings("t,u_2\n0,10\n0.1,10\n"), {"replay.csv:3", "end at t = 0.1"}));
  EXPECT_TRUE(mentions(warnings("t,u_2\n0,1\n2,1\n4,1\n"), {"replay.csv:4", "past the horizon"}));
}

TEST_F(ReplayFile, NamesTheLineOfAFaultyRow) {
  EXPECT_TRUE(mentions(refusal("t,u_2\n0,1\n1,11\n"), {"replay.csv:3", "outside its bounds"}));
  EXPECT_TRUE(mentions(refusal("t,u_2\n0,1\n0,2\n"), {"replay.csv:3", "column 'start'"}));
  EXPECT_TRUE(mentions(refusal("start,t,u_2\n0.5,0,1\n"), {"replay.csv:2", "whole number"}));
  EXPECT_TRUE(mentions(refusal("t,u_1\n0,1\n"), {"Wanted: t, u_2", "Found: t, u_1"}));
}

}  // namespace
}  // namespace emp
