#include <regex>

#include "run/experiment.hpp"
#include "support/logged.hpp"
#include "support/support.hpp"

namespace emp {
namespace {

/// Five lines, so a test's own text starts on line 6.
constexpr const char* game_section = R"(game:
  name: intersection
  horizon: 3
  controls: {u: [-5, 10]}
  starts: {d: [15, 20], v: [18, 25]}
)";
constexpr const char* domain_line = "  domain: {d: [15, 105], v: [15, 32]}\n";

Experiment parse(const std::string& more) {
  return Experiment::from(Config::parse(std::string(game_section) + domain_line + more, "my.yaml"));
}

std::string refusal(const std::string& more) {
  return error_of([&] { parse(more); });
}

TEST(Config, UnknownKeysNameFileLineKeyAndTheNearestValidName) {
  EXPECT_TRUE(mentions(refusal("training:\n  stpes: 5\n"),
                       {"my.yaml:8", "'training.stpes'", "'training.steps'"}));
  EXPECT_TRUE(mentions(refusal("  radus: 2\n"), {"my.yaml:7", "'game.radius'"}));
  EXPECT_TRUE(mentions(refusal("activation: sin\n"), {"'network.activation'"}));
  EXPECT_TRUE(mentions(refusal("profiles: {paper: {losses: {valeu: 1}}}\n"),
                       {"my.yaml:7", "'losses.value'"}));
  EXPECT_TRUE(mentions(refusal("profiles: {papr: {seed: 1}}\n"), {"'profiles.paper'"}));
  EXPECT_TRUE(
      mentions(error_of([] { Experiment::from(Config::parse("gmae: {name: drones}", "a")); }),
               {"a:1", "'game.name'"}));
  EXPECT_TRUE(
      mentions(error_of([] { Experiment::from(test_config("case1", {"network.widht=3"})); }),
               {"--set", "'network.width'"}));
}

TEST(Config, AnAbbreviationSuggestsTheWholeName) {
  EXPECT_TRUE(mentions(refusal("training: {lr: 1e-3}\n"), {"'training.learning_rate'"}));
  EXPECT_TRUE(mentions(refusal("refinement: {lr: 1e-3}\n"), {"'refinement.learning_rate'"}));
  EXPECT_TRUE(mentions(refusal("lr: 1e-3\n"), {"'training.learning_rate'"}));
  EXPECT_TRUE(mentions(refusal("network: {act: sin}\n"), {"'network.activation'"}));
}

TEST(Config, MergeKeysGiveWhatASectionDoesNotSetItself) {
  const Experiment experiment = parse(
      "rollouts: &a {trajectories: 7, every: 3}\n"
      "refinement:\n  every: 5\n  <<: [*a, {trajectories: 9, cycles: 2}]\n");
  const Config resolved = Config::parse(experiment.yaml, "resolved");
  for (const auto& [key, value] : {std::pair{"trajectories", "7"}, {"every", "5"}, {"cycles", "2"}})
    EXPECT_EQ(resolved.find(std::string("refinement.") + key)->items[0], value);
  EXPECT_TRUE(mentions(refusal("training: {<<: 3}\n"), {"my.yaml:7", "takes a section"}));
  EXPECT_TRUE(mentions(refusal("training: &a {<<: *a}\n"), {"nested"}));
}

TEST(Config, OneNumberIsAFixedStart) {
  const Box starts = test_game("case1", {"game.starts.d=17"})->info().starts;
  EXPECT_EQ(starts.lower, std::vector({17.0, 18.0, 17.0, 18.0}));
  EXPECT_EQ(starts.upper, std::vector({17.0, 25.0, 17.0, 25.0}));
  for (const std::string setting : {"game.starts.d=15,20", "game.domain.d=17"})
    EXPECT_TRUE(mentions(error_of([&] { test_game("case1", {setting}); }), {"list of 2 numbers"}));
}

TEST(Config, PastedTextIsReadAsIfTyped) {
  const std::string typed = std::string(game_section) + domain_line;
  for (const std::string& pasted :
       {"```yaml\n" + typed + "```\n", std::regex_replace(typed, std::regex("\n"), "\r"),
        std::regex_replace(typed, std::regex(" "), "\u00A0"),
        std::regex_replace(typed, std::regex("-"), "\u2212")})
    EXPECT_EQ(Experiment::from(Config::parse(pasted, "pasted")).yaml, parse("").yaml) << pasted;
}

TEST(Config, ALineThatWouldLoseToAMethodsProfileIsRefusedWithBothLines) {
  const std::string tuned = "methods: {emp: {profiles: {fast: {training: {steps: 2e4}}}}}\n";
  EXPECT_TRUE(mentions(refusal(tuned + "training: {steps: 500}\n"),
                       {"my.yaml:8: 'training.steps'",
                        "my.yaml:7 sets 'methods.emp.profiles.fast.training.steps'"}));
  EXPECT_TRUE(mentions(refusal("profiles: {fast: {training: {steps: 500}}}\n" + tuned),
                       {"my.yaml:7", "my.yaml:8"}));
  EXPECT_EQ(parse(tuned + "training: {steps: 20000}\n").learning.emp.training.schedule.steps,
            20'000);
  EXPECT_EQ(
      parse(tuned + "training: {steps: 500}\nprofile: paper").learning.emp.training.schedule.steps,
      500);
  EXPECT_TRUE(mentions(warnings_of([] { parse("seed: 1\nprofiles: {fast: {seed: 2}}"); }),
                       {"my.yaml:7: 'seed' has no effect", "my.yaml:8"}));
}

TEST(Config, NoLineOfAShippedConfigLosesToAnother) {
  for (const std::string name : {"case1", "case2", "case3"}) {
    for (const std::string method : {"emp", "epiml", "ehpinn", "eppo", "maddpg"}) {
      for (const std::string profile : {"fast", "paper"}) {
        const Config config = test_config(name, {"method=" + method, "profile=" + profile});
        EXPECT_EQ(warnings_of([&] { Experiment::unchecked(config); }), "");
      }
    }
  }
}

TEST(Config, RepeatedKeysAreRefused) {
  EXPECT_TRUE(
      mentions(refusal("seed: 1\nseed: 2\n"), {"my.yaml:8", "'seed' is repeated", "line 7"}));
  EXPECT_TRUE(mentions(refusal("game.horizon: 2\n"), {"'game.horizon' is repeated"}));
  EXPECT_TRUE(mentions(error_of([] { test_config("case1", {"seed=1", "seed=2"}); }), {"repeated"}));
}

TEST(Config, BadValuesAreRefused) {
  EXPECT_TRUE(mentions(refusal("training: {learning_rate: 0}\n"),
                       {"my.yaml:7", "'training.learning_rate'", "above 0"}));
  EXPECT_TRUE(mentions(refusal("training: {steps: 2.5}\n"), {"whole number"}));
  EXPECT_TRUE(mentions(refusal("training: {steps: .nan}\n"), {"finite"}));
  EXPECT_TRUE(mentions(refusal("training: {steps: }\n"), {"no value"}));
  EXPECT_TRUE(mentions(refusal("training: 5\n"), {"is a section"}));
  EXPECT_TRUE(mentions(refusal("network: {activation: tahn}\n"), {"Did you mean 'tanh'"}));
  EXPECT_TRUE(mentions(refusal("rollouts: {enabled: maybe}\n"), {"true or false"}));
  EXPECT_TRUE(mentions(refusal("rollouts: {period: 1e-9}\n"), {"'rollouts.period'", "limit"}));
  EXPECT_TRUE(mentions(refusal("game.controls.u_1: [3, 1]\n"),
                       {"'game.controls.u_1'", "lower below upper"}));
  EXPECT_TRUE(mentions(refusal("a: [1\n"), {"not valid YAML"}));
  EXPECT_TRUE(mentions(refusal("a: &a {b: *a}\n"), {"nested"}));
  EXPECT_TRUE(mentions(error_of([] { Experiment::from(Config::parse(game_section, "a")); }),
                       {"'game.domain.d_1' is missing"}));
}

TEST(Config, NumbersAreReadAsPeopleTypeThem) {
  for (const std::string steps : {"20000", "2e4", "20_000", "+20000.0", "'20000'"}) {
    EXPECT_EQ(parse("training: {steps: " + steps + "}").learning.emp.training.schedule.steps,
              20'000)
        << steps;
  }
}

TEST(Config, ADecimalCommaIsReadUnlessItIsAmbiguous) {
  EXPECT_EQ(parse("training:\n  curriculum: 0,125\n").learning.emp.training.curriculum, 0.125);
  EXPECT_TRUE(
      mentions(refusal("training:\n  steps: 20,000\n"), {"my.yaml:8", "decimals or thousands"}));
  EXPECT_TRUE(mentions(refusal("training: {curriculum: 0,5}\n"), {"my.yaml:7", "with a point"}));
}

TEST(Config, AStrayCommaIsRefusedAndDoesNotExhaustMemory) {
  for (const std::string yaml : {",", "{seed: 1},\n", "---\n, a"})
    EXPECT_TRUE(mentions(error_of([&] { Config::parse(yaml, "my.yaml"); }), {"my.yaml", "comma"}))
        << yaml;
}

TEST(Config, AMethodsSectionAppliesToThatMethodAlone) {
  const std::string sections =
      "seed: 1\nmethods: {eppo: {seed: 2, profiles: {paper: {seed: 3}}}}\n";
  EXPECT_EQ(parse(sections).seed, 1);
  EXPECT_EQ(parse(sections + "method: eppo").seed, 2);
  EXPECT_EQ(parse(sections + "method: eppo\nprofile: paper").seed, 3);
  EXPECT_TRUE(mentions(refusal("methods: {eppo: {eppo: {clp: 1}}}\n"), {"'eppo.clip'"}));
  EXPECT_TRUE(mentions(refusal("methods: {epo: {seed: 1}}\n"), {"'methods.eppo'"}));
}

TEST(Config, TheCommandLineBeatsTheProfileWhichBeatsTheFile) {
  Config config = test_config("case1", {"profile=paper"});
  EXPECT_EQ(Experiment::from(config).learning.emp.training.schedule.steps, 300'000);
  EXPECT_EQ(Experiment::from(config).learning.emp.losses.value, 0.65);
  config.set("losses.value=7");
  EXPECT_EQ(Experiment::from(config).learning.emp.losses.value, 7);
  EXPECT_EQ(parse("seed: 1\nprofiles: {fast: {seed: 2}}").seed, 2);
}

TEST(Config, TheResolvedConfigReadsBackUnchanged) {
  for (const std::string name : {"case1", "case2", "case3", "lopsided"}) {
    for (const std::string profile : {"fast", "paper"}) {
      const std::string yaml = Experiment::from(test_config(name, {"profile=" + profile,
                                                                   "losses.value=0.1234567890123"}))
                                   .yaml;
      EXPECT_EQ(Experiment::from(Config::parse(yaml, "resolved")).yaml, yaml);
      EXPECT_TRUE(mentions(yaml, {"0.1234567890123"}));
    }
  }
}

TEST(Config, ASharedNameOnTheCommandLineOverridesBothPlayers) {
  Config config = Config::parse(parse("").yaml, "resolved");
  config.set("game.controls.u=[-1, 1]");
  EXPECT_EQ(Experiment::from(config).game->info().controls.upper, std::vector({1.0, 1.0}));
}

}  // namespace
}  // namespace emp
