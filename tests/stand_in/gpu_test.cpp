// What any GPU must do. emp_tests runs these on a real one if there is one, and emp_stand_in_tests
// on the stand-in.

#include "core/gpu.hpp"

#include <torch/csrc/autograd/autograd.h>

#include "learners/emp/learner.hpp"
#include "run/device_check.hpp"
#include "run/device_choice.hpp"
#include "run/model_file.hpp"
#include "stand_in/designator_kernels.hpp"
#include "support/brief_runs.hpp"

namespace emp {
namespace {

/// Every stage, with several refreshes, and with a schedule that changes at every step.
Experiment short_experiment(const std::string& name, Overrides overrides) {
  // The paper's profile takes every row of the rollouts, and should keep to that path.
  if (std::ranges::count(overrides, "profile=paper") == 0)
    overrides.insert(overrides.end(), {"rollouts.states=32", "refinement.states=32"});
  overrides.insert(
      overrides.end(),
      {"training={pretraining_steps: 10, steps: 200, warmup_steps: 50, first_penalty: 0.1}",
       "recipe=self_supervised", "training.log_every=50", "training.validation_starts=8",
       "refinement={cycles: 2, steps: 30, correction_steps: 30, every: 8, trajectories: 4}",
       "rollouts={trajectories: 4, deviating_share: 0.5}",
       "residual={states: 50, boundary_states: 7}", "network.width=32"});
  return Experiment::from(test_config(name, overrides));
}

struct Outcome {
  TrainingLog log;
  EmpNetworks networks;
};

Outcome train(const Experiment& experiment, at::Device device) {
  Checkpoint checkpoint;
  EmpLearner learner({experiment.game, checkpoint, 0, device}, experiment.learning.emp);
  learner.train();
  return {checkpoint.log, learner.networks()};
}

class OnGpu : public testing::Test {
 protected:
  void SetUp() override {
    if (!gpu_obstacle().empty()) GTEST_SKIP() << gpu_obstacle();
    device = the_gpu().device();
  }
  at::Device device = at::kCPU;
};

// These two capture nothing, because compute-sanitizer runs them without LibTorch's allocator.
TEST_F(OnGpu, KernelsAgreeWithTheCpu) {
  const auto compare = [&](const std::string& name, const NetworkSettings& settings) {
    const auto game = test_game(name);
    compare_probes(probe_kernels(game, settings, floats_on(device)),
                   probe_kernels(game, settings, at::kFloat));
  };
  for (const std::string name : {"case1", "case2", "case3", "lopsided"})
    EXPECT_NO_THROW(compare(name, {})) << name;
  for (const std::string name : {"lady_in_the_lake", "isotropic_rocket", "tug"}) {
    const auto game = zero_sum::make_game(Binder(test_config(name)));
    EXPECT_NO_THROW(
        compare_probes(probe_kernels(*game, {}, device), probe_kernels(*game, {}, at::kCPU)))
        << name;
  }
  EXPECT_NO_THROW(compare("case3", {.backend = Backend::reference}));
  for (const Activation activation : {Activation::tanh, Activation::relu, Activation::sin}) {
    for (const int width : {32, 64, 128}) {
      EXPECT_NO_THROW(compare(
          "case3",
          {.shape = {.width = width, .depth = width == 32 ? 5 : 2, .activation = activation}}))
          << width;
    }
  }
}

TEST_F(OnGpu, TheFusedOperationMatchesTheReference) {
  for (const int width : {32, 48, 64, 128}) {
    const MlpShape shape{.inputs = 5, .width = width};
    const auto results = [&](Backend backend, at::Device on) {
      const Mlp network(shape, backend, RandomStream(Purpose::weights), floats_on(on));
      EXPECT_EQ(network.backend(), backend);
      const Tensor jets = network.jets(random_tensor({67, shape.inputs}).to(on, at::kFloat));
      return std::pair{jets.detach(),
                       torch::autograd::grad({jets.sum()}, {network.parameters()})[0]};
    };
    const auto [jets, gradient] = results(Backend::fused, device);
    const auto [expected_jets, expected_gradient] = results(Backend::reference, at::kCPU);
    EXPECT_TRUE(is_close(jets, expected_jets, 2e-5)) << width;
    EXPECT_TRUE(is_close(gradient, expected_gradient, 2e-5)) << width;
  }
}

TEST_F(OnGpu, NoCompilerDropsADesignator) {
  for (const at::Device on : {at::Device(at::kCPU), device}) {
    const Tensor numbers = to_tensor(std::vector{3.0}).to(on, at::kFloat);
    stand_in::pass_through_a_designator(launch_on(numbers, 1), numbers.data_ptr<float>());
    EXPECT_EQ(numbers.item<float>(), 3) << on;
  }
}

TEST_F(OnGpu, PassesTheStartUpCheck) {
  for (const std::string profile : {"fast", "paper"}) {
    const Experiment experiment = short_experiment("lopsided", {"profile=" + profile});
    EXPECT_EQ(training_device("cuda", experiment), device);
  }
}

TEST_F(OnGpu, ACapturedRunEqualsAnEagerOne) {
  for (const std::string setting : {"profile=fast", "profile=paper", "network.backend=reference"}) {
    const Outcome captured = train(short_experiment("lopsided", {setting}), device);
    const Outcome eager =
        train(short_experiment("lopsided", {setting, "training.cuda_graphs=false"}), device);
    for (std::size_t i = 0; i < eager.networks.all().size(); ++i) {
      EXPECT_TRUE(is_close(captured.networks.all()[i].parameters(),
                           eager.networks.all()[i].parameters(), 1e-5))
          << setting;
    }
    ASSERT_EQ(captured.log.size(), eager.log.size());
    for (std::size_t row = 0; row < eager.log.size(); ++row) {
      const double loss = eager.log[row].figures.front().second;
      EXPECT_NEAR(captured.log[row].figures.front().second, loss, 1e-4 * (1 + loss))
          << setting << ", row " << row;
    }
  }
}

class OnGpuMethod : public OnGpu, public testing::WithParamInterface<const char*> {};

TEST_P(OnGpuMethod, LearnsAsOnTheCpu) { EXPECT_TRUE(learns_as_on_the_cpu(GetParam(), device)); }

INSTANTIATE_TEST_SUITE_P(Methods, OnGpuMethod, all_methods(), game_name);

TEST_F(OnGpu, TrainingGoesOnFromAnUndoneCycleAsOnTheCpu) {
  // Steps this long wreck the networks.
  const Config config = brief_config(
      "emp", {"training={warmup_steps: 0}", "refinement={steps: 12, learning_rate: 10}"});
  Checkpoint checkpoint;
  Checkpoint none;
  const NamedTensors weights = train(config, checkpoint, device);
  std::vector<double>
      losses;  // Of each cycle's first stage, which starts from the restored networks.
  for (const auto& row : checkpoint.log) {
    if (row.stage == "correction") losses.push_back(row.figures.front().second);
  }
  EXPECT_EQ(std::ranges::count(checkpoint.log, "cycle_undone", &LogRow::stage), 2);
  for (const auto& [name, expected] : train(config, none))
    EXPECT_TRUE(is_close(weights.at(name), expected, 1e-4)) << name;
  std::erase_if(none.log, [](const LogRow& row) { return row.stage != "correction"; });
  ASSERT_EQ(losses.size(), none.log.size());
  for (std::size_t i = 0; i < losses.size(); ++i)
    EXPECT_NEAR(losses[i] / none.log[i].figures.front().second, 1, 0.01) << i;
}

TEST_F(OnGpu, SaldgSolvesForPathsUnderLearnedControls) {
  Checkpoint none;
  const NamedTensors results = train(brief_config("saldg"), none, device);
  const auto is_path = [](const auto& entry) { return entry.first.ends_with("points"); };
  EXPECT_EQ(std::ranges::count_if(results, is_path), 2);
  for (const auto& [name, tensor] : results)
    EXPECT_TRUE(tensor.numel() > 0 && tensor.isfinite().all().item<bool>()) << name;
}

TEST_F(OnGpu, AModelFromEitherDeviceLoadsOnTheOther) {
  const Experiment experiment = short_experiment("case1", {});
  const States at = random_states(experiment.game->info(), 100);
  const auto path = scratch_folder() / "model.pt";
  for (const auto& [from, to] :
       {std::pair<at::Device, at::Device>{device, at::kCPU}, {at::kCPU, device}}) {
    const EmpNetworks trained = train(experiment, from).networks;
    const EmpNetworks loaded = EmpNetworks::make(experiment.game, experiment.learning.emp.network,
                                                 RandomStream(Purpose::weights, 1), floats_on(to));
    save_model(path, experiment.game->info(), trained.tensors());
    load_model(path, loaded.tensors());
    EXPECT_TRUE(is_close(EmpPolicy(experiment.game, loaded, {}).predict(at).cost_to_go,
                         EmpPolicy(experiment.game, trained, {}).predict(at).cost_to_go, 1e-4));
  }
}

}  // namespace
}  // namespace emp
