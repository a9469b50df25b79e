#include <cmath>
#include <cstdlib>

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/files.hpp"
#include "deploy/export.hpp"
#include "emp/deploy/trained_model.hpp"
#include "io/starts_file.hpp"
#include "learners/emp/networks.hpp"
#include "run/experiment.hpp"
#include "support/support.hpp"

namespace emp {
namespace {

/// Random networks whose A takes both signs.
StoredRun random_run(const std::string& name, const Overrides& overrides = {}) {
  const Experiment experiment = Experiment::from(test_config(name, overrides));
  const EmpNetworks networks = EmpNetworks::make(experiment.game, experiment.learning.emp.network,
                                                 RandomStream(Purpose::weights), at::kFloat);
  for (const Mlp& network : networks.all())
    network.parameters().detach().add_(0.02 * random_tensor(network.parameters().sizes()));
  return {.game = experiment.game,
          .policy = std::make_shared<EmpPolicy>(experiment.game, networks,
                                                experiment.learning.emp.control)};
}

TEST(TrainedModel, AnswersLikeThePolicyForOneStateOrMany) {
  const TrainedModel model(random_run("lopsided"));
  const States at = random_states(model.game().info(), 30);
  const Answers answers = model.query(1, at);
  EXPECT_TRUE(is_close(answers.values, model.policy().predict(at).cost_to_go[1], 1e-6));
  EXPECT_TRUE(is_close(answers.safeties, model.policy().predict(at).worst_constraint[1], 1e-5));
  EXPECT_TRUE(is_close(answers.controls, model.policy().controls(at).slice(1, 2), 1e-6));
  EXPECT_TRUE(is_close(
      answers.gradients,
      finite_differences([&](const Tensor& x) { return model.query(1, {at.times, x}).values; },
                         at.values, 1e-2),
      1e-3));

  const Answer one =
      model.query(1, at.times[0].item<double>(), std::span(at.values.data_ptr<double>(), 3));
  EXPECT_EQ(one.value, answers.values[0].item<double>());
  EXPECT_EQ(one.controls, std::vector{answers.controls[0].item<double>()});
}

TEST(TrainedModel, SaysWhenAQueryIsOutOfRange) {
  const TrainedModel model(random_run("lopsided"));
  const std::vector<double> state{0, 50, 1};  // Any heading is inside.
  EXPECT_EQ(model.query(0, 2, state).status, QueryStatus::ok);
  EXPECT_EQ(model.query(0, 1, std::vector<double>{9, 0, 1}).status, QueryStatus::outside_domain);
  EXPECT_EQ(model.query(0, 2.5, state).status, QueryStatus::past_horizon);
  EXPECT_EQ(model.query(0, 2.5, state).controls, model.query(0, 2, state).controls);
  for (const Answer& answer : {model.query(2, 1, state), model.query(0, -1, state),
                               model.query(0, 1, std::vector<double>{NAN, 0, 1})}) {
    EXPECT_EQ(answer.status, QueryStatus::invalid);
    EXPECT_TRUE(std::isnan(answer.controls[0]));
  }
  EXPECT_TRUE(mentions(error_of([&] { model.query(0, 1, std::vector{1.0}); }), {"3 states"}));
}

constexpr const char* user_program = R"(
#include "controller.hpp"
#include "other.hpp"
#include <cstdio>
#include <cstdlib>
void* operator new(std::size_t) {{ std::abort(); }}
int main() {{
  const double points[] = {{{}}};
  std::puts("number");
  for (const double* point = points; point != std::end(points); point += 1 + controller::State().size()) {{
    controller::State state;
    std::copy_n(point + 1, state.size(), state.begin());
    for (int player = 0; player < {}; ++player) {{
      const controller::Answer answer = controller::query(player, *point, state);
      std::printf("%d\n%.9g\n%.9g\n", static_cast<int>(answer.status), answer.value, answer.safety);
      for (const double slope : answer.gradient) std::printf("%.9g\n", slope);
      for (const double control : answer.controls) std::printf("%.9g\n", control);
    }}
  }}
}}
)";

void expect_export_to_match(const std::string& name, const Overrides& overrides) {
  const StoredRun run = random_run(name, overrides);
  const int players = run.game->info().players;
  States at = random_states(run.game->info(), 40);
  at = {at.times * 1.1,
        at.values * 1.05};  // Some are past the horizon, and some outside the domain.
  at.values[0].fill_(1);    // A tie, in a symmetric game.
  const Tensor points = at::cat({at.times.unsqueeze(1), at.values}, 1);
  const auto folder = scratch_folder() / name;
  std::filesystem::create_directory(folder);
  write_file(folder / "controller.hpp", export_header(run, "controller"));
  write_file(folder / "other.hpp", export_header(random_run("case2"), "other"));
  write_file(
      folder / "main.cpp",
      fmt::format(user_program,
                  fmt::join(std::span(points.data_ptr<double>(), points.numel()), ", "), players));
  const std::string command = fmt::format(
      "cd '{}' && '{}' -std=c++20 -Wall -Wextra -Wno-missing-field-initializers -Werror main.cpp "
      "&& ./a.out >answers.csv",
      folder.string(), EMP_COMPILER);
  ASSERT_EQ(std::system(command.c_str()), 0);  // NOLINT(bugprone-command-processor)

  const Tensor exported =
      read_columns(folder / "answers.csv", {"number"}).view({at.size(), players, -1});
  for (int player = 0; player < players; ++player) {
    const Answers expected = TrainedModel(run).query(player, at);
    const Tensor rows = exported.select(1, player);
    for (int64_t row = 0; row < at.size(); ++row)
      EXPECT_EQ(rows[row][0].item<int>(), static_cast<int>(expected.statuses[row]));
    EXPECT_TRUE(is_close(rows.select(1, 1), expected.values, 1e-5));
    EXPECT_TRUE(is_close(rows.select(1, 2), expected.safeties, 1e-5));
    EXPECT_TRUE(is_close(rows.narrow(1, 3, at.values.size(1)), expected.gradients, 1e-5));
    EXPECT_TRUE(is_close(rows.narrow(1, 3 + at.values.size(1), expected.controls.size(1)),
                         expected.controls, 1e-4));
  }
}

TEST(Export, DronesWithChangedParametersCompileAloneAndMatch) {
  expect_export_to_match(
      "case3", {"game.far_corner=[6, 4]", "game.tilt_cost=900", "control.safety_branch=false"});
}

TEST(Export, AnUnequalGameOnBothBranchesCompilesAloneAndMatches) {
  expect_export_to_match("lopsided",
                         {"network={activation: sin, depth: 2, width: 20, terminal: loss}",
                          "control={safety_branch: true, safety_threshold: 0}"});
}

TEST(Export, ThreeIdenticalPlayersCompileAloneAndMatch) { expect_export_to_match("queue", {}); }

TEST(Export, AGameWithATableAndFeaturesCompilesAloneAndMatches) {
  expect_export_to_match("hills", {});
}

TEST(Export, SaysWhichControllerItHoldsAndRefusesABadName) {
  const StoredRun run = random_run("case1");
  EXPECT_TRUE(mentions(export_header(run, "cars").substr(0, 400),
                       {"NETWORK controller", "without the look-ahead"}));
  EXPECT_TRUE(mentions(error_of([&] { export_header(run, "a b"); }), {"--name"}));
}

}  // namespace
}  // namespace emp
