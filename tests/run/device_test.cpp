#include "core/device.hpp"

#include "core/gpu.hpp"
#include "run/device_check.hpp"
#include "support/support.hpp"

namespace emp {
namespace {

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
    const NamedTensors cpu = probe_kernels(game, {}, at::kFloat);
    EXPECT_NO_THROW(
        compare_probes(probe_kernels(game, {.backend = Backend::reference}, at::kFloat), cpu));

    NamedTensors wrong = probe_kernels(game, {}, at::kFloat);
    wrong.at("network on 67 rows: outputs")[66].zero_();
    EXPECT_TRUE(mentions(error_of<std::runtime_error>([&] { compare_probes(wrong, cpu); }),
                         {"67 rows: outputs", "network.backend=reference"}));
    wrong.at("dynamics")[3].fill_(NAN);
    EXPECT_TRUE(mentions(error_of<std::runtime_error>([&] { compare_probes(wrong, cpu); }),
                         {"'dynamics'", "--device cpu"}));
  }
}

TEST(DeviceCheck, AllowsTheRoundingOfSinglePrecision) {
  for (const std::string name : {"case1", "case2", "case3", "lopsided", "apart"}) {
    const auto game = test_game(name);
    EXPECT_NO_THROW(
        compare_probes(probe_kernels(game, {}, at::kFloat), probe_kernels(game, {}, at::kDouble)))
        << name;
  }
  for (const OptimiserKind kind : {OptimiserKind::adam, OptimiserKind::muon}) {
    const TrainerOptions loop{.optimiser = {.kind = kind}};
    EXPECT_NO_THROW(compare_probes(probe_training({}, Backend::reference, loop, at::kCPU),
                                   probe_training({}, Backend::fused, loop, at::kCPU)));
  }
}

TEST(DeviceCheck, SeesASmallColumnBesideLargeOnesAndACollision) {
  const NamedTensors cpu = probe_kernels(test_game("case3"), {}, at::kFloat);
  const auto verdict_on = [&](const std::string& name, int column, double factor) {
    NamedTensors wrong = cpu;
    wrong[name] = cpu.at(name).clone();
    wrong[name].select(-1, column).mul_(factor);
    return error_of<std::runtime_error>([&] { compare_probes(wrong, cpu); });
  };
  // A tilt is within ±0.05, and the thrust beside it is about 10.
  EXPECT_TRUE(mentions(verdict_on("optimal controls", 0, 1.01), {"'optimal controls'"}));
  EXPECT_TRUE(mentions(verdict_on("period Jacobians", 0, 1.01), {"column 1 of"}));
  EXPECT_TRUE(mentions(verdict_on("penalties near a collision", 0, 1.01), {"near a collision"}));
  const Tensor constraints = cpu.at("constraints near a collision");
  EXPECT_GT(constraints.gt(0).sum().item<int>(), 10);
  EXPECT_GT(constraints.lt(0).sum().item<int>(), 10);
}

TEST(Device, AskingForAMissingGpuIsAClearError) {
  if (gpu_obstacle().empty()) GTEST_SKIP() << "there is a GPU";
  EXPECT_TRUE(choose_device("auto").is_cpu());
  EXPECT_TRUE(mentions(error_of([] { choose_device("cuda"); }), {"--device cuda", gpu_obstacle()}));
}

}  // namespace
}  // namespace emp
