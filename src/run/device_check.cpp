#include "emp/run/device_check.hpp"

#include <stdexcept>

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/ones.h>
#include <fmt/format.h>
#include <torch/csrc/autograd/autograd.h>

#include "emp/games/zero_sum/batched.hpp"
#include "emp/learners/emp/multigrid.hpp"
#include "emp/learners/emp/networks.hpp"
#include "emp/learners/sampling.hpp"
#include "learners/baselines/returns_kernels.hpp"

namespace emp {
namespace {

constexpr int64_t ragged_rows = 67;
/// Enough for the widest tiles, and for several tiles a block.
constexpr int64_t many_rows = 20'011;
constexpr std::string_view network_prefix = "network ";

/// Draws inputs that are the same on any device, and collects results.
class Prober {
 public:
  explicit Prober(at::Device device) : options_(at::TensorOptions(device).dtype(at::kFloat)) {}

  void probe_samplers(const Box& box) {
    const Tensor step = at::ones(1, options_.dtype(at::kLong));
    results["sampled states"] = BoxSampler(box, random_, options_).draw(ragged_rows, step);
    results["sampled rows"] = draw_indices(ragged_rows, 100, random_, step).to(at::kFloat);
  }

  /// `jets` must depend on `mlp`.
  void probe_network(const Mlp& mlp, int64_t rows, const std::function<Tensor()>& jets_of) {
    const std::string name = fmt::format("{}on {} rows: ", network_prefix, rows);
    // Alone too, because a large terminal cost would hide an error of the network's.
    results[name + "outputs"] = mlp.jets(noise({rows, mlp.shape().inputs})).detach();
    const Tensor jets = jets_of();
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

  Tensor draw(const Box& box, int64_t count) {
    return sample_box(box, random_.fork(draws_++), count).to(options_);
  }
  Tensor noise(at::IntArrayRef sizes) {
    return draw({{-1}, {1}}, c10::multiply_integers(sizes)).view(sizes);
  }

  const at::TensorOptions& options() const { return options_; }

  NamedTensors results;

 private:
  at::TensorOptions options_;
  RandomStream random_{Purpose::checks};
  uint64_t draws_ = 0;
};

class GameProber : public Prober {
 public:
  GameProber(std::shared_ptr<const Game> game, at::Device device)
      : Prober(device), game_(std::move(game)), info_(game_->info()) {}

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

  void probe_returns() {
    constexpr int periods = 4;
    const Tensor by_player = noise({num_players, (periods + 1) * ragged_rows});
    const Tensor shared = noise((periods + 1) * ragged_rows);
    const Tensor targets = results["returns"] =
        shared.new_zeros({num_players, periods * ragged_rows, 3});
    run(launch_on(shared, num_players * ragged_rows),
        Returns{periods, ragged_rows, 0.9F, 0.8F, player_rows_of<const float>(by_player),
                rows_of<const float>(shared), rows_of<const float>(shared),
                player_rows_of<const float>(by_player), rows_of<const float>(shared),
                player_rows_of<float>(targets)});
  }

  void probe_value_network(const NetworkSettings& settings, int64_t rows) {
    const ValueNetwork network =
        EmpNetworks::make(game_, settings, RandomStream(Purpose::checks), options()).cost;
    probe_network(network.networks().back(), rows, [&] { return network.jets(states(rows)); });
  }

 private:
  States states(int64_t count) {
    return {draw({{0}, {info_.horizon}}, count).flatten(), draw(info_.domain, count)};
  }

  std::shared_ptr<const Game> game_;
  const GameInfo& info_;
};

}  // namespace

NamedTensors probe_kernels(const std::shared_ptr<const Game>& game, const NetworkSettings& settings,
                           at::Device device) {
  GameProber prober(game, device);
  prober.probe_game();
  prober.probe_sweeps();
  prober.probe_returns();
  prober.probe_samplers(game->info().domain);
  for (const int64_t rows : {ragged_rows, many_rows}) prober.probe_value_network(settings, rows);
  return prober.results;
}

NamedTensors probe_kernels(const zero_sum::Game& game, const CommonSettings& settings,
                           at::Device device) {
  const zero_sum::GameInfo& info = game.info();
  Prober prober(device);
  const Tensor states = embed(info, prober.draw(info.domain, ragged_rows).to(at::kDouble));
  const Tensor points = at::cat({states, prober.noise(states.sizes())}, 1);
  const Tensor jets = prober.results["saddle controls"] = saddle_controls(game, points);
  const Tensor controls = zero_sum::values_of(jets);
  prober.results.insert({{"field", field(game, points, jets)},
                         {"control slopes", control_slopes(game, points, controls)},
                         {"end conditions", ends(game, points)},
                         {"moves", moves(game, zero_sum::as_positions(states), controls, 0.05)}});
  prober.probe_samplers(info.domain);
  const Mlp mlp(settings.shape_for(points.size(1)), settings.backend, RandomStream(Purpose::checks),
                prober.options());
  prober.probe_network(mlp, ragged_rows, [&] { return mlp.jets(points.to(at::kFloat)); });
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

void check_device(const zero_sum::Game& game, const CommonSettings& settings, at::Device device) {
  if (!device.is_cpu())
    compare_probes(probe_kernels(game, settings, device), probe_kernels(game, settings, at::kCPU));
}

}  // namespace emp
