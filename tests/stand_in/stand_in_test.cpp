// Each fault that the stand-in is there to catch is planted here, and what `--device` does about
// it.

#include "stand_in/stand_in.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/ones.h>
#include <ATen/ops/scalar_tensor.h>
#include <ATen/ops/zeros.h>

#include "commands/commands.hpp"
#include "core/device.hpp"
#include "core/files.hpp"
#include "core/gpu.hpp"
#include "emp/core/json.hpp"
#include "learners/sampling.hpp"
#include "run/device_check.hpp"
#include "run/device_choice.hpp"
#include "support/brief_runs.hpp"
#include "support/logged.hpp"

namespace emp {
namespace {

using stand_in::take_counts;

constexpr const char* schedule_lookup = "emp::(anonymous namespace)::TickRow<float>";
constexpr const char* weight_update = "emp::(anonymous namespace)::LayerStep<float, false>";

std::string failure_of(const std::function<void()>& action) {
  return error_of<std::exception>(action);
}

class StandIn : public testing::Test {
 protected:
  void SetUp() override { take_counts(); }
  void TearDown() override { stand_in::drop_from_replays({}); }

  static std::function<void()> capture(const std::function<void()>& work) {
    std::function<void()> replay;
    the_gpu().on_side_stream([&] { replay = the_gpu().capture(work); });
    return replay;
  }

  at::Device device = the_gpu().device();
};

TEST_F(StandIn, KeepsTheDevicesApartAndStartsMemoryAsNaN) {
  const Tensor x = at::empty(3, device);
  EXPECT_TRUE(x.isnan().all().item<bool>());
  EXPECT_TRUE(mentions(failure_of([&] { x.dot(at::ones(3)); }), {"CPU tensor", "aten::dot"}));
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH(*static_cast<volatile float*>(x.data_ptr<float>()) = 1, "");
}

TEST_F(StandIn, ACaptureRunsNothingAndAReplayKeepsItsScalars) {
  const Tensor x = at::zeros(1, device);
  const Tensor host_rate = at::scalar_tensor(1);
  const Tensor device_rate = at::scalar_tensor(10, device);
  const auto replay = capture([&] { x.add_(host_rate).add_(device_rate); });
  EXPECT_EQ(x.item<float>(), 0);
  host_rate.fill_(2);
  device_rate.fill_(20);
  take_counts();
  replay();
  EXPECT_EQ(x.item<float>(), 21);
  const stand_in::Counts counts = take_counts();
  EXPECT_EQ(counts.replays, 1);
  EXPECT_EQ(counts.launches, 3);
  EXPECT_EQ(counts.host_waits, 1);
}

TEST_F(StandIn, ACaptureRefusesWhateverMakesTheHostWait) {
  const Tensor x = at::ones(3, device);
  const std::vector<std::function<void()>> waits{
      [&] { x.sum().item(); }, [&] { x.cpu(); },          [&] { at::ones(3).to(device); },
      [&] { x.nonzero(); },    [&] { x.index({x > 0}); }, [&] { synchronise(device); }};
  for (const auto& wait : waits) {
    wait();
    EXPECT_TRUE(mentions(failure_of([&] { capture(wait); }), {"during a capture"}));
  }
}

TEST_F(StandIn, CatchesAHostPointerInAKernel) {
  const BoxSampler sampler(Box::cube(2, 0, 1), RandomStream(Purpose::checks), floats_on(device));
  const Tensor step = at::ones(1, at::kLong);
  EXPECT_LT(sampler.draw(5, step.to(device)).max().item<float>(), 1);
  EXPECT_TRUE(
      mentions(failure_of([&] { sampler.draw(5, step); }), {"host pointer", "Draw<float>"}));
}

TEST(DeviceCode, OfAnotherFilesClassOfTheSameNameIsNotTaken) {
  struct Kernel {};
  const LaunchOnCuda launch = [](const void* /*kernel*/, int64_t /*rows*/, void* /*stream*/) {};
  register_device_code({"original", &typeid(Kernel), 8}, launch);
  EXPECT_EQ(device_code_of({"original", &typeid(Kernel), 8}), launch);
  for (const KernelId& other :
       {KernelId{"copy", &typeid(Kernel), 8}, {"original", &typeid(Kernel), 16}})
    EXPECT_TRUE(mentions(failure_of([&] { device_code_of(other); }), {"nvcc has not compiled"}));
}

TEST_F(StandIn, CatchesAStaleAddressAfterAnUndoneCycle) {
  const auto train_and_undo = [](at::Device on, bool is_in_place) {
    const auto make = [&](int seed) {
      return Mlp({.width = 32}, Backend::fused, RandomStream(Purpose::weights, seed),
                 floats_on(on));
    };
    const Mlp network = make(0);
    const Tensor saved = make(1).parameters().detach();
    Tensor target = saved * 2;
    Checkpoint checkpoint;
    Trainer({.log_every = 6}, floats_on(on), 12, checkpoint)
        .run({.name = "cycle",
              .schedule = {.steps = 12},
              .networks = {network},
              .batch =
                  [&](const Batch& /*data*/) {
                    Batch batch;
                    batch.add("error", (network.parameters() - target).unsqueeze(0));
                    return batch;
                  },
              .losses = {{"fit", 1, [](const Batch& batch) { return batch["error"].square(); }}},
              .validate =
                  [&] {
                    target = is_in_place ? target.copy_(saved) : saved.clone();
                    return NamedNumbers();
                  }});
    return network.parameters().detach();
  };
  EXPECT_TRUE(is_close(train_and_undo(device, true), train_and_undo(at::kCPU, false), 1e-4));
  EXPECT_TRUE(mentions(failure_of([&] { train_and_undo(device, false); }), {"stale address"}));
}

TEST_F(StandIn, CatchesAFrozenLearningRate) {
  stand_in::drop_from_replays({schedule_lookup});
  for (const std::string method : {"emp", "eppo", "td3"})
    EXPECT_FALSE(learns_as_on_the_cpu(method, device)) << method;
}

TEST_F(StandIn, CatchesAStepThatDoesNotLearn) {
  stand_in::drop_from_replays({weight_update});
  for (const std::string method : {"emp", "ehpinn", "eppo"})
    EXPECT_FALSE(learns_as_on_the_cpu(method, device)) << method;
}

/// A capture refuses the host's waits, so it is enough that all of a method's work is captured.
TEST_F(StandIn, EveryStepAndRefreshOfEveryMethodIsReplayed) {
  struct Case {
    const char* method;
    int refresh_every;  ///< 0 if it has no refresh.
  };
  for (const auto& [method, every] : {Case{"emp", 3},
                                      {"epiml", 200},
                                      {"ehpinn", 0},
                                      {"eppo", 3},
                                      {"maddpg", 2},
                                      {"ddpg", 2},
                                      {"td3", 2}}) {
    const int steps = 4 * std::max(every, 3);
    Overrides overrides{"training={log_every: 1000, steps: " + std::to_string(steps) + "}"};
    if (method == std::string("emp")) overrides.emplace_back("refinement.enabled=false");
    Checkpoint none;
    take_counts();
    train(brief_config(method, overrides), none, device);
    const stand_in::Counts counts = take_counts();
    EXPECT_EQ(counts.captures, every > 0 ? 2 : 1) << method;
    EXPECT_EQ(counts.replays, steps - 3 + (every > 0 ? steps / every - 3 : 0)) << method;
  }
}

TEST_F(StandIn, AStepOfCase3KeepsToItsLaunchesAndNeverWaits) {
  const auto counts_of = [&](int steps) {
    Checkpoint none;
    train(test_config("case3", {"training={pretraining_steps: 0, validation_starts: 1, steps: " +
                                    std::to_string(steps) + "}",
                                "refinement.enabled=false", "rollouts={trajectories: 2, states: 8}",
                                "residual={states: 8, boundary_states: 8}"}),
          none, device);
    return take_counts();
  };
  const stand_in::Counts few = counts_of(64);
  const stand_in::Counts more = counts_of(80);
  EXPECT_EQ(more.host_waits, few.host_waits);
  RecordProperty("launches_in_16_steps", static_cast<int>(more.launches - few.launches));
  EXPECT_LE((more.launches - few.launches) / 16, 25) << "with its share of the rollouts";
}

TEST_F(StandIn, AWholeRunOfCase3KeepsToItsLaunches) {
  // All steps of every stage, at sizes that change only how long a launch takes.
  Checkpoint none;
  take_counts();
  train(test_config("case3", {"training.validation_starts=1", "network={width: 32, depth: 2}",
                              "rollouts={trajectories: 1, states: 2, period: 0.5}",
                              "refinement={trajectories: 1, states: 2, grid_step: 0.5}",
                              "residual={states: 1, boundary_states: 1}"}),
        none, device);
  const int64_t launches = take_counts().launches;
  RecordProperty("launches", static_cast<int>(launches));
  EXPECT_LE(launches, 300'000);
}

class Choice : public StandIn {
 protected:
  /// Returns the warning of `auto`.
  std::string expect_refusal(const std::vector<std::string>& reason) const {
    std::string warning =
        warnings_of([&] { EXPECT_TRUE(training_device("auto", experiment).is_cpu()); });
    EXPECT_TRUE(mentions(warning, {"using the CPU"}));
    EXPECT_TRUE(mentions(warning, reason));
    EXPECT_TRUE(mentions(failure_of([&] { training_device("cuda", experiment); }), reason));
    return warning;
  }

  Experiment experiment = Experiment::unchecked(brief_config("emp"));
};

TEST_F(Choice, AutoTakesAGoodGpuForTrainingAlone) {
  const auto zero_sum = [](const char* method) {
    return zero_sum::Experiment::from(brief_config(method));
  };
  EXPECT_EQ(training_device("auto", experiment), device);
  EXPECT_EQ(training_device("auto", zero_sum("td3")), device);
  take_counts();
  EXPECT_TRUE(training_device("cpu", experiment).is_cpu());
  EXPECT_TRUE(training_device("auto", zero_sum("saldg")).is_cpu());
  EXPECT_TRUE(evaluation_device("auto", experiment).is_cpu());
  EXPECT_EQ(take_counts().launches, 0);
  EXPECT_EQ(training_device("cuda", zero_sum("saldg")), device);
  EXPECT_EQ(evaluation_device("cuda", experiment), device);
}

TEST_F(Choice, AGpuThatReplaysWronglyIsRefusedUnlessReplayIsOff) {
  for (const char* fault : {weight_update, schedule_lookup}) {
    stand_in::drop_from_replays({fault});
    expect_refusal({"the change in the weights", "training.cuda_graphs=false"});
  }
  experiment.learning.emp.training.loop.cuda_graphs = false;
  EXPECT_EQ(training_device("auto", experiment), device);
}

TEST_F(Choice, AGpuThatIsListedButRunsNothingIsRefused) {
  struct Full final : c10::Allocator {
    c10::DataPtr allocate(std::size_t /*size*/) override {
      throw std::runtime_error("out of memory\nAdvice for Python");
    }
    void copy_data(void*, const void*, std::size_t) const override {}
  } full;
  c10::Allocator* const working = c10::GetAllocator(device.type());
  c10::SetAllocator(device.type(), &full);
  EXPECT_TRUE(mentions(warnings_of([] { choose_device("auto"); }), {"out of memory"}));
  EXPECT_FALSE(mentions(expect_refusal({"out of memory"}), {"Python"}));
  c10::SetAllocator(device.type(), working);
}

TEST_F(Choice, ALossThatReadsOnTheHostKeepsTheRunOnTheCpu) {
  experiment.learning.emp.own_losses.push_back(
      {"nosy", 1, [](const Game& /*game*/, const Batch& batch) {
         const Tensor values = batch["rollout.cost"].abs();
         return values / values.max().item<float>();
       }});
  expect_refusal({"stage 'pinn'", "training.cuda_graphs=false"});
}

TEST_F(Choice, ARunTrainsAndIsScoredOnTheGpu) {
  const auto folder = scratch_folder() / "on the gpu";
  const auto config = scratch_folder() / "brief.yaml";
  write_file(config, resolved(brief_config("emp", {"evaluation.starts=2"})));
  train_run({.config = config, .out = folder});
  EXPECT_EQ(read_json(folder / "metrics.json").at("device"), "standin");
  take_counts();
  evaluate_run({.run = folder, .out = folder / "on_cpu"});
  EXPECT_EQ(take_counts().launches, 0);
  evaluate_run({.run = folder, .out = folder / "on_gpu", .device = "cuda"});
  EXPECT_GT(take_counts().launches, 0);
  EXPECT_NEAR(read_json(folder / "on_gpu/metrics.json").at("value_mae").get<double>(),
              read_json(folder / "on_cpu/metrics.json").at("value_mae").get<double>(), 1e-3);
}

}  // namespace
}  // namespace emp
