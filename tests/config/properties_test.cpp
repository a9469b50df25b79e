// Seeded properties of every method's config.

#include <regex>

#include <fmt/format.h>

#include "commands/commands.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "emp/core/json.hpp"
#include "support/brief_runs.hpp"

namespace emp {
namespace {

class AnyConfig : public testing::TestWithParam<const char*> {
 protected:
  Config base = brief_config(GetParam());
};

TEST_P(AnyConfig, ReadsBackWithRandomValuesAsEditorsSaveIt) {
  const RandomStream random(Purpose::checks);
  int accepted = 0;
  for (int trial = 0; trial < 30; ++trial) {
    const auto& [key, entry] = *std::next(
        base.entries().begin(),
        static_cast<int>(random.uniform(trial, 0, static_cast<double>(base.entries().size()))));
    const std::optional<double> number =
        entry.is_list ? std::nullopt : parse_number(entry.items[0]);
    if (!number) continue;
    const double value = *number == std::trunc(*number)
                             ? *number + 1
                             : *number * random.fork(1).uniform(trial, 0.5, 1);
    Config config = base;
    config.set(fmt::format("{}={}", key, value));
    std::string yaml;
    const std::string refusal = error_of([&] { yaml = resolved(config); });
    if (yaml.empty()) {
      EXPECT_TRUE(mentions(refusal, {key}));
      continue;
    }
    ++accepted;
    EXPECT_EQ(parse_number(Config::parse(yaml, "once").find(key)->items[0]), value) << key;
    const std::string saved =
        "\xEF\xBB\xBF# Édité\r\n\r\n" + std::regex_replace(yaml, std::regex("\n"), "  \r\n");
    EXPECT_EQ(resolved(Config::parse(saved, "twice")), yaml) << key;
  }
  EXPECT_GT(accepted, 5);
}

/// Each `key=choice` that the config does not already have, from the refusal of a wrong one.
std::vector<std::string> other_choices(const Config& base, const std::regex& keys) {
  std::vector<std::string> assignments;
  for (const auto& [key, entry] : base.entries()) {
    if (entry.is_list || parse_number(entry.items[0]) || !std::regex_match(key, keys)) continue;
    Config config = base;
    config.set(key + "=none_such");
    const std::string refusal = error_of([&] { resolved(config); });
    const std::string listed = refusal.contains("true or false")
                                   ? "true, false"
                                   : refusal.substr(refusal.find("are: ") + 5);
    const std::regex word("\\w+");
    for (std::sregex_iterator match(listed.begin(), listed.end(), word);
         match != std::sregex_iterator(); ++match) {
      if (match->str() != entry.items[0]) assignments.push_back(key + "=" + match->str());
    }
  }
  return assignments;
}

TEST_P(AnyConfig, TrainsWithEveryValueOfEveryEnumeratedSetting) {
  const auto assignments =
      other_choices(base, std::regex(R"((?!method|profile|game|evaluation|ilq|levelset).*)"));
  EXPECT_GE(assignments.size(), 7);
  for (const std::string& assignment : assignments) {
    Config config = base;
    config.set(assignment);
    if (assignment == "ehpinn.balances_residual=true") config.set("network.terminal=loss");
    const bool is_anchored =
        base.find("recipe") != nullptr && base.find("recipe")->items[0] == "anchored";
    if (is_anchored && assignment == "rollouts.enabled=false") config.set("residual.enabled=true");
    if (assignment == "rollouts.sweep=held" || assignment == "rollouts.multiplier=jump") {
      config.set("losses.control=0");
      if (assignment != "rollouts.sweep=held") config.set("rollouts.sweep=held");
    }
    Checkpoint none;
    for (const auto& [name, weights] : train(config, none))
      EXPECT_TRUE(weights.isfinite().all().item<bool>()) << assignment << ": " << name;
  }
}

INSTANTIATE_TEST_SUITE_P(Methods, AnyConfig, all_methods(), game_name);

TEST(Solvers, RunWithEveryValueOfEveryEnumeratedSetting) {
  const auto file = scratch_folder() / "solvers.yaml";
  write_file(file,
             resolved(test_config(
                 "lopsided", {"evaluation.starts=2",
                              "levelset={points: {x: 8, y: 8, heading: 4}, budget_points: 5}"})));
  int runs = 0;
  for (const std::string solver : {"ilq", "levelset"}) {
    for (const std::string& assignment :
         other_choices(Config::read(file), std::regex(solver + ".*"))) {
      const CommandResult outcome = solve_game({.config = file,
                                                .out = scratch_folder() / assignment,
                                                .settings = {assignment},
                                                .solver = solver});
      const Json metrics = read_json(scratch_folder() / assignment / "metrics.json");
      // Five budgets are too few for the epigraph, and it must say so.
      EXPECT_EQ(metrics["statuses"],
                Json({{assignment.ends_with("epigraph") ? "coarse_grid" : "converged", 2}}))
          << outcome.text;
      ++runs;
    }
  }
  EXPECT_GE(runs, 6);
}

TEST(Config, EveryPaperProfileTakesItsFirstSteps) {
  for (const auto& [method, sizes] :
       {std::pair<std::string, Overrides>{"epiml",
                                          {"training.pretraining_steps=1", "epiml.states=64"}},
        {"ehpinn", {"training.pretraining_steps=1", "residual.states=64", "ehpinn.data_starts=2"}},
        {"eppo", {"eppo.trajectories=4"}},
        {"maddpg", {"maddpg={batch: 64, buffer: 1000, random_moves: 0}"}},
        {"ddpg", {}},
        {"td3", {}}}) {
    Config config = test_config(sizes.empty() ? "lady_in_the_lake" : "case1", sizes);
    for (const std::string& setting :
         Overrides{"method=" + method, "profile=paper", "training.steps=3"})
      config.set(setting);
    Checkpoint checkpoint;
    train(config, checkpoint);
    EXPECT_GE(checkpoint.log.back().step, 3) << method;
  }
}

}  // namespace
}  // namespace emp
