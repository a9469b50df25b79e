#include "deploy/export.hpp"

#include <cstdlib>

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/files.hpp"
#include "emp/controller.hpp"
#include "io/starts_file.hpp"
#include "run/experiment.hpp"
#include "support/random_runs.hpp"

namespace emp {
namespace {

/// Runs `body` for each row, as `time` and `state`, and may not allocate.
constexpr const char* user_program = R"(
#include "controller.hpp"
#include <cstdio>
#include <cstdlib>
void* operator new(std::size_t) {{ std::abort(); }}
void put(double number) {{ std::printf("%.17g\n", number); }}
int main() {{
  static const double points[] = {{{}}};
  std::puts("number");
  for (const double* point = points; point != std::end(points); point += 1 + controller::State().size()) {{
    const double time = *point;
    controller::State state;
    std::copy_n(point + 1, state.size(), state.begin());
    {}
  }}
}}
)";

/// What the program prints for each point: [N, numbers].
Tensor run_exported(const std::string& header, const States& at, const std::string& body) {
  const Tensor points = at::cat({at.times.unsqueeze(1), at.values}, 1);
  const auto& folder = scratch_folder();
  write_file(folder / "controller.hpp", header);
  write_file(
      folder / "main.cpp",
      fmt::format(user_program,
                  fmt::join(std::span(points.data_ptr<double>(), points.numel()), ", "), body));
  const std::string command = fmt::format(
      "cd '{}' && '{}' -std=c++20 -O1 -Wall -Wextra -Wno-missing-field-initializers -Werror "
      "main.cpp "
      "&& ./a.out >answers.csv",
      folder.string(), EMP_COMPILER);
  EXPECT_EQ(std::system(command.c_str()), 0);  // NOLINT(bugprone-command-processor)
  return read_columns(folder / "answers.csv", {"number"}, 1'000'000).view({at.size(), -1});
}

/// The last player's queries, and the first one's look-ahead against others who stay idle. The
/// program is told the library's states, so a difference at one call does not grow.
void expect_export_to_match(const std::string& name, const Overrides& overrides,
                            const std::string& beside = "") {
  const TrainedModel model(random_run(name, overrides));
  const GameInfo& info = model.game().info();
  const LookaheadController own = model.controller(0);
  const Trajectories played =
      simulate(model.game(), seat_among(own, 0, constant_opponent(model.game())),
               sample_box(info.starts, RandomStream(Purpose::checks), 3),
               model.run().experiment->evaluation.long_grid(info));
  const States others = random_states(info, 40);
  others.values[0].fill_(1);  // A tie, in a symmetric game.
  const auto by_play = [](const Tensor& nodes) { return nodes.transpose(0, 1).flatten(0, 1); };
  // Some are past the horizon, and some outside the domain.
  const States at{at::cat({by_play(played.times.slice(0, 0, -1)), others.times * 1.1}),
                  at::cat({by_play(played.states.slice(0, 0, -1)), others.values * 1.05})};
  const Tensor rows = run_exported(export_header(model.run(), "controller") + beside, at, R"(
    static controller::Controller own(0);
    put(own.act(time, state).controls[0]);
    const controller::Answer answer = controller::query(controller::Export::facts.players - 1, time, state);
    for (const double number : {double(answer.status), answer.value, answer.safety}) put(number);
    for (const double slope : answer.gradient) put(slope);
    for (const double control : answer.controls) put(control);)");

  const Tensor controls = by_play(played.controls).select(1, 0);
  EXPECT_TRUE(is_close(rows.select(1, 0).slice(0, 0, controls.size(0)), controls, 1e-4));
  const Answers expected = model.query(info.players - 1, at);
  for (int64_t row = 0; row < at.size(); ++row)
    EXPECT_EQ(rows[row][1].item<int>(), static_cast<int>(expected.statuses[row]));
  EXPECT_TRUE(is_close(rows.select(1, 2), expected.values, 1e-5));
  EXPECT_TRUE(is_close(rows.select(1, 3), expected.safeties, 1e-5));
  EXPECT_TRUE(is_close(rows.narrow(1, 4, info.num_states()), expected.gradients, 1e-5));
  EXPECT_TRUE(is_close(rows.narrow(1, 4 + info.num_states(), expected.controls.size(1)),
                       expected.controls, 1e-4));
}

TEST(Export, DronesWithChangedParametersMatchBesideAnotherHeader) {
  expect_export_to_match(
      "case3", {"game.far_corner=[6, 4]", "game.tilt_cost=900", "control.safety_branch=false"},
      export_header(random_run("case2"), "other"));
}

TEST(Export, AnUnequalGameOnBothBranchesMatches) {
  expect_export_to_match("lopsided",
                         {"network={activation: sin, depth: 2, width: 20, terminal: loss}",
                          "control={safety_branch: true, safety_threshold: 0}"});
}

TEST(Export, ThreeIdenticalPlayersMatch) { expect_export_to_match("queue", {}); }

TEST(Export, AGameWithATableAndFeaturesMatches) { expect_export_to_match("hills", {}); }

TEST(Export, ARecedingGameWithRangesMatches) {
  expect_export_to_match("carts", {"game={receding: true, ranges: {speeds: [1, 3]}}",
                                   "evaluation={horizons: 3, control_period: 0.1}"});
}

TEST(Export, ASafetyFilterMatchesAndCarriesItsCertificate) {
  const TrainedModel model(random_run("chase"));
  const States at = random_states(model.game().info(), 60);
  const Json certificate{{"threshold", 0.4}, {"bound", 0.001}, {"confidence", 0.95}, {"player", 1}};
  const Tensor rows = run_exported(export_header(model.run(), "controller", certificate), at, R"(
    const controller::Filter filter(0);
    put(filter.apply(time, state, {-0.5, 0}).controls[0]);
    put(filter.safety_value(time, state));
    put(filter.covers({1.2, -0.1}) + 2 * filter.covers({1.9, -0.9}) + 4 * filter.covers({3, -1}));)");
  const FeedbackLaw backward(
      [](const States& now) { return now.values.new_full({now.size(), 2}, -0.5); });
  EXPECT_TRUE(is_close(rows.select(1, 0), model.filter(backward).controls(at).select(1, 0), 1e-4));
  EXPECT_TRUE(is_close(rows.select(1, 1), model.safety_values(0, at), 1e-5));
  EXPECT_EQ(rows[0][2].item<int>(), 2) << "only a start with room enough is covered";
}

TEST(Export, SaysWhatItHoldsAndRefusesABadName) {
  const StoredRun run = random_run("case1");
  EXPECT_TRUE(mentions(export_header(run, "cars").substr(0, 900),
                       {"cars::Controller", "look-ahead", "no certificate"}));
  EXPECT_TRUE(mentions(error_of([&] { export_header(run, "a b"); }), {"--name"}));
}

}  // namespace
}  // namespace emp
