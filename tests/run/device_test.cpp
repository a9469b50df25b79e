#include "emp/core/device.hpp"

#include <set>

#include <ATen/record_function.h>

#include "emp/learners/emp/learner.hpp"
#include "emp/run/device_check.hpp"
#include "emp/run/experiment.hpp"
#include "emp/run/model_file.hpp"
#include "support/brief_runs.hpp"

namespace emp {
namespace {

/// Every stage, with several refreshes, and with a schedule that changes at every step.
Experiment short_experiment(const std::string& name, Overrides overrides) {
  overrides.insert(
      overrides.end(),
      {"training={pretraining_steps: 10, steps: 200, warmup_steps: 50, first_penalty: 0.1, "
       "log_every: 50}",
       "refinement={cycles: 2, steps: 30, correction_steps: 30, every: 8, trajectories: 8}",
       "rollouts={trajectories: 16, deviating_share: 0.2}",
       "residual={states: 50, boundary_states: 7}"});
  return Experiment::from(test_config(name, overrides));
}

struct Outcome {
  TrainingLog log;
  EmpNetworks networks;
};

Outcome train(const Experiment& experiment, at::Device device) {
  Checkpoint checkpoint;
  EmpLearner learner({experiment.game, checkpoint, 0, device}, experiment.emp);
  learner.train();
  return {checkpoint.log, learner.networks()};
}

TEST(DeviceCheck, CoversAZeroSumGamesKernels) {
  const auto game = zero_sum::make_game(Binder(test_config("lady_in_the_lake")));
  const NamedTensors cpu = probe_kernels(*game, {}, at::kCPU);
  NamedTensors other = probe_kernels(*game, {.backend = Backend::reference}, at::kCPU);
  EXPECT_NO_THROW(compare_probes(other, cpu));
  other.at("field")[5].neg_();
  EXPECT_TRUE(
      mentions(error_of<std::runtime_error>([&] { compare_probes(other, cpu); }), {"'field'"}));
}

TEST(DeviceCheck, PassesOnRoundingAndNamesAWrongKernel) {
  for (const std::string name : {"case3", "lopsided"}) {
    const auto game = test_game(name);
    const NamedTensors cpu = probe_kernels(game, {}, at::kCPU);
    EXPECT_NO_THROW(
        compare_probes(probe_kernels(game, {.backend = Backend::reference}, at::kCPU), cpu));

    NamedTensors wrong = probe_kernels(game, {}, at::kCPU);
    wrong.at("network on 67 rows: outputs")[66].zero_();
    EXPECT_TRUE(mentions(error_of<std::runtime_error>([&] { compare_probes(wrong, cpu); }),
                         {"67 rows: outputs", "network.backend=reference"}));
    wrong.at("dynamics")[3].fill_(NAN);
    EXPECT_TRUE(mentions(error_of<std::runtime_error>([&] { compare_probes(wrong, cpu); }),
                         {"'dynamics'", "--device cpu"}));
  }
}

/// Counts the outermost operations that would make a GPU wait for the host, or the host for it.
class HostTraffic {
 public:
  HostTraffic()
      : handle_(at::addThreadLocalCallback(
            at::RecordFunctionCallback(enter, leave).scopes({at::RecordScope::FUNCTION}))) {
    calls = 0;
  }
  ~HostTraffic() { at::removeCallback(handle_); }
  HostTraffic(const HostTraffic&) = delete;
  HostTraffic& operator=(const HostTraffic&) = delete;

  static inline int calls = 0;

 private:
  static std::unique_ptr<at::ObserverContext> enter(const at::RecordFunction& operation) {
    const std::string_view name = operation.name();
    const std::set<std::string_view> waiting{"aten::item", "aten::is_nonzero", "aten::nonzero",
                                             "aten::masked_select", "aten::equal"};
    const bool is_conversion = depth == 1 && outermost == "aten::to" && name == "aten::_to_copy";
    if (is_conversion || (depth == 0 && waiting.contains(name))) ++calls;
    if (depth++ == 0) outermost = name;
    return nullptr;
  }
  static void leave(const at::RecordFunction& /*operation*/, at::ObserverContext* /*context*/) {
    --depth;
  }

  static inline int depth = 0;
  static inline std::string outermost;
  at::CallbackHandle handle_;
};

TEST(Capture, NoStepExchangesANumberWithTheHost) {
  for (const std::string profile : {"fast", "paper"}) {
    const auto traffic = [&](int steps) {
      Experiment experiment =
          short_experiment("case1", {"profile=" + profile, "refinement.cost_tolerance=0"});
      EmpSettings& settings = experiment.emp;
      settings.training.pretraining_steps = settings.training.schedule.steps =
          settings.refinement.steps = settings.refinement.correction_steps = steps;
      const HostTraffic counter;
      train(experiment, at::kCPU);
      return HostTraffic::calls;
    };
    const int few = traffic(3);
    EXPECT_GT(few, 0);
    EXPECT_EQ(traffic(25), few) << profile;
  }
}

TEST(Capture, NorDoesAStepOfABaseline) {
  for (const std::string method : {"epiml", "ehpinn", "eppo", "maddpg"}) {
    const auto traffic = [&](const std::string& steps) {
      const Config config =
          brief_config(method, {"training={log_every: 1000, steps: " + steps + "}"});
      Checkpoint none;
      const HostTraffic counter;
      train(config, none);
      return HostTraffic::calls;
    };
    EXPECT_EQ(traffic("25"), traffic("3")) << method;
  }
}

TEST(Device, AskingForAMissingGpuIsAClearError) {
  if (gpu_obstacle().empty()) GTEST_SKIP() << "there is a GPU";
  EXPECT_TRUE(choose_device("auto").is_cpu());
  EXPECT_TRUE(mentions(error_of([] { choose_device("cuda"); }), {"--device cuda", gpu_obstacle()}));
}

class Gpu : public testing::Test {
 protected:
  void SetUp() override {
    if (!gpu_obstacle().empty()) GTEST_SKIP() << gpu_obstacle();
  }
  at::Device device{at::kCUDA, 0};
};

TEST_F(Gpu, KernelsAgreeWithTheCpu) {
  for (const std::string name : {"case1", "case2", "case3", "lopsided"})
    EXPECT_NO_THROW(check_device(test_game(name), {}, device)) << name;
  for (const std::string name : {"lady_in_the_lake", "isotropic_rocket", "tug"})
    EXPECT_NO_THROW(check_device(*zero_sum::make_game(Binder(test_config(name))), {}, device))
        << name;
  const auto game = test_game("case3");
  EXPECT_NO_THROW(check_device(game, {.backend = Backend::reference}, device));
  for (const Activation activation : {Activation::tanh, Activation::relu, Activation::sin}) {
    for (const int width : {32, 64, 128}) {
      EXPECT_NO_THROW(check_device(
          game, {.shape = {.width = width, .depth = width == 32 ? 5 : 2, .activation = activation}},
          device))
          << width;
    }
  }
}

TEST_F(Gpu, ACapturedRunEqualsAnEagerOne) {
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

class GpuMethod : public Gpu, public testing::WithParamInterface<const char*> {};

TEST_P(GpuMethod, TrainsAsOnTheCpu) {
  Checkpoint on_cpu;
  Checkpoint on_gpu;
  const Config config = brief_config(GetParam());
  const NamedTensors weights = train(config, on_gpu, device);
  for (const auto& [name, expected] : train(config, on_cpu)) {
    if (name.ends_with("weight")) {
      EXPECT_TRUE(is_close(weights.at(name), expected, 0.02)) << name;
    }
  }
  const double loss = on_cpu.log.front().figures.front().second;
  EXPECT_NEAR(on_gpu.log.front().figures.front().second, loss, 1e-2 * (1 + std::abs(loss)));
}

INSTANTIATE_TEST_SUITE_P(Methods, GpuMethod, all_methods(), game_name);

TEST_F(Gpu, AModelFromEitherDeviceLoadsOnTheOther) {
  const Experiment experiment = short_experiment("case1", {});
  const States at = random_states(experiment.game->info(), 100);
  const auto path = scratch_folder() / "model.pt";
  for (const auto& [from, to] :
       {std::pair<at::Device, at::Device>{device, at::kCPU}, {at::kCPU, device}}) {
    const EmpNetworks trained = train(experiment, from).networks;
    const EmpNetworks loaded =
        EmpNetworks::make(experiment.game, {}, RandomStream(Purpose::weights, 1),
                          at::TensorOptions(to).dtype(at::kFloat));
    save_model(path, experiment.game->info(), trained.tensors());
    load_model(path, loaded.tensors());
    EXPECT_TRUE(is_close(EmpPolicy(experiment.game, loaded, {}).predict(at).cost_to_go,
                         EmpPolicy(experiment.game, trained, {}).predict(at).cost_to_go, 1e-4));
  }
}

}  // namespace
}  // namespace emp
