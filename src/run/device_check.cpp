#include "emp/run/device_check.hpp"

#include <stdexcept>

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/ones.h>
#include <fmt/format.h>
#include <torch/csrc/autograd/autograd.h>

#include "emp/learners/emp/multigrid.hpp"
#include "emp/learners/emp/networks.hpp"
#include "emp/learners/sampling.hpp"

namespace emp {
namespace {

constexpr int64_t ragged_rows = 67;
/// Enough for the widest tiles, and for several tiles a block.
constexpr int64_t many_rows = 20'011;
constexpr std::string_view network_prefix = "network ";

class Prober {
 public:
  Prober(std::shared_ptr<const Game> game, at::Device device)
      : game_(std::move(game)),
        info_(game_->info()),
        options_(at::TensorOptions(device).dtype(at::kFloat)) {}

  void probe_game() {
    const States at = states(ragged_rows);
    const Tensor controls = draw(info_.controls, ragged_rows);
    const Hold hold{info_.horizon / 60, 3};
    const RateTensors now = rates(*game_, at, controls);
    results["dynamics"] = now.dynamics;
    results["running costs"] = now.running_costs;
    results["penalties"] = now.penalties;
    results["constraints"] = constraints(*game_, at);
    results["terminal costs"] = terminal_costs(*game_, at.values);
    results["optimal controls"] =
        optimal_controls(*game_, at, noise({num_players, ragged_rows, info_.num_states()}),
                         noise({num_players, ragged_rows, jet::gradient + info_.num_states()}));
    results["next states"] = empty_as(at.values, at.values.sizes());
    advance(*game_, at, controls, hold, results["next states"]);
    results["period outcomes"] = outcomes(*game_, at, controls, hold, Derivatives::none).values;
    results["period Jacobians"] =
        outcomes(*game_, at, controls, hold, Derivatives::by_states).jacobians;
  }

  /// The sweeps only do arithmetic on their inputs, so those need not be a real play.
  void probe_sweeps() {
    constexpr int periods = 4;
    const States nodes = states((periods + 1) * ragged_rows);
    const Trajectories played{.grid = {.periods = periods},
                              .times = nodes.times.view({-1, ragged_rows}),
                              .states = nodes.values.unflatten(0, {-1, ragged_rows})};
    const int64_t derivatives = info_.outcome_layout().differentiated() * info_.num_states();
    const Labels labels = sweep_backward(*game_, played,
                                         {noise({periods * ragged_rows, info_.outcome_size()}),
                                          noise({periods * ragged_rows, derivatives})});
    results["cost labels"] = labels.cost_to_go;
    results["safety labels"] = labels.worst_constraint;
    results["coarse corrections"] = coarse_correction(
        noise({num_players, periods + 1, ragged_rows}),
        {.floors = noise({num_players, periods, ragged_rows})}, Restriction::doubled);
  }

  void probe_samplers() {
    const Tensor step = at::ones(1, options_.dtype(at::kLong));
    results["sampled states"] = BoxSampler(info_.domain, random_, options_).draw(ragged_rows, step);
    results["sampled rows"] = draw_indices(ragged_rows, 100, random_, step).to(at::kFloat);
  }

  void probe_network(const NetworkSettings& settings, int64_t rows) {
    const ValueNetwork network = EmpNetworks::make(game_, settings, random_, options_).cost;
    const Mlp& mlp = network.networks().back();
    const std::string name = fmt::format("{}on {} rows: ", network_prefix, rows);
    // Alone too, because a large terminal cost would hide an error of the network's.
    results[name + "outputs"] = mlp.jets(noise({rows, mlp.shape().inputs})).detach();
    const Tensor jets = network.jets(states(rows));
    results[name + "jets"] = jets.detach();
    // Cotangents of one sign, so that no sum cancels down to its rounding.
    const Tensor gradient =
        torch::autograd::grad({jets}, {mlp.parameters()}, {1 + noise(jets.sizes())})[0];
    for (int layer = 0; const auto& [weights, bias, slope] : layer_views(mlp.shape(), gradient)) {
      results[fmt::format("{}gradient of layer {}'s weights", name, layer)] = weights;
      results[fmt::format("{}gradient of layer {}'s bias", name, layer++)] =
          slope.defined() ? at::cat({bias, slope}) : bias;
    }
  }

  NamedTensors results;

 private:
  Tensor draw(const Box& box, int64_t count) {
    return sample_box(box, random_.fork(draws_++), count).to(options_);
  }
  Tensor noise(at::IntArrayRef sizes) {
    return draw({{-1}, {1}}, c10::multiply_integers(sizes)).view(sizes);
  }
  States states(int64_t count) {
    return {draw({{0}, {info_.horizon}}, count).flatten(), draw(info_.domain, count)};
  }

  std::shared_ptr<const Game> game_;
  const GameInfo& info_;
  at::TensorOptions options_;
  RandomStream random_{Purpose::checks};
  uint64_t draws_ = 0;
};

}  // namespace

NamedTensors probe_kernels(const std::shared_ptr<const Game>& game, const NetworkSettings& settings,
                           at::Device device) {
  Prober prober(game, device);
  prober.probe_game();
  prober.probe_sweeps();
  prober.probe_samplers();
  for (const int64_t rows : {ragged_rows, many_rows}) prober.probe_network(settings, rows);
  return prober.results;
}

void compare_probes(const NamedTensors& gpu, const NamedTensors& cpu) {
  // Rounding can tip a kink, such as a relu's, in a rare entry. One wrong row of 67 is 1.5%.
  constexpr double tolerated_share = 0.005;
  constexpr double tolerance = 2e-3;
  for (const auto& [name, expected] : cpu) {
    const Tensor agrees = (gpu.at(name).cpu() - expected).abs() <=
                          tolerance * (expected.abs() + expected.abs().mean()) + 1e-12;
    const double share = 1 - agrees.to(at::kDouble).mean().item<double>();
    if (share <= tolerated_share) continue;
    throw std::runtime_error(fmt::format(
        "the GPU and the CPU differ in {:.1f}% of '{}', so the GPU's results cannot be trusted. {}",
        100 * share, name,
        name.starts_with(network_prefix)
            ? "Use the reference backend (--set network.backend=reference), or --device cpu"
            : "Use --device cpu: the reference backend needs this kernel too"));
  }
}

void check_device(const std::shared_ptr<const Game>& game, const NetworkSettings& settings,
                  at::Device device) {
  if (!device.is_cpu())
    compare_probes(probe_kernels(game, settings, device), probe_kernels(game, settings, at::kCPU));
}

}  // namespace emp
