#include "run/device_check.hpp"

#include <algorithm>
#include <stdexcept>

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/ones.h>
#include <fmt/format.h>
#include <torch/csrc/autograd/autograd.h>

#include "emp/sim/opponents.hpp"
#include "games/zero_sum/batched.hpp"
#include "learners/baselines/returns_kernels.hpp"
#include "learners/emp/learner.hpp"
#include "learners/emp/multigrid.hpp"
#include "learners/emp/networks.hpp"
#include "learners/sampling.hpp"

namespace emp {
namespace {

constexpr int64_t ragged_rows = 67;
/// Enough for the widest tiles, and for several tiles a block.
constexpr int64_t many_rows = 20'011;
constexpr std::string_view network_prefix = "network ";
constexpr std::string_view training_prefix = "training: ";
constexpr const char* weight_change = "training: the change in the weights";
/// The trainer records its work at the fourth call.
constexpr int calls_with_replays = 6;

/// Draws inputs that are the same on any device, and collects results. The last axis of a result,
/// if it has several, must hold its columns: quantities that may differ in size.
class Prober {
 public:
  explicit Prober(const at::TensorOptions& options) : options_(options) {}

  void probe_samplers(const Box& box) {
    const Tensor step = at::ones(1, options_.dtype(at::kLong));
    results["sampled states"] = BoxSampler(box, random_, options_).draw(ragged_rows, step);
    results["sampled rows"] = draw_indices(ragged_rows, 100, random_, step).to(at::kFloat);
    results["normal draws"] = NormalSampler(2, random_, options_).draw(ragged_rows, step);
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
      results[fmt::format("{}gradient of layer {}'s weights", name, layer)] = weights.flatten();
      results[fmt::format("{}gradient of layer {}'s bias", name, layer++)] =
          slope.defined() ? at::cat({bias, slope}) : bias;
    }
  }

  Tensor draw(const Box& box, int64_t count) {
    return sample_box(box, random_.fork(draws_++), count).to(at::kFloat).to(options_);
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
  GameProber(std::shared_ptr<const Game> game, const at::TensorOptions& options)
      : Prober(options), game_(std::move(game)), info_(game_->info()) {}

  void probe_game() {
    probe_queries(states(ragged_rows), "");
    probe_queries(states_near_collisions(), " near a collision");
  }

  /// The sweeps only do arithmetic on their inputs, so those need not be a real play.
  void probe_sweeps() {
    constexpr int periods = 4;
    const States nodes = states((periods + 1) * ragged_rows);
    const Trajectories played{.grid = {.periods = periods},
                              .times = nodes.times.view({-1, ragged_rows}),
                              .states = nodes.values.unflatten(0, {-1, ragged_rows})};
    const int64_t derivatives = info_.outcome_layout().size() * info_.num_states();
    const Labels labels = sweep_backward(*game_, played,
                                         {noise({periods * ragged_rows, info_.outcome_size()}),
                                          noise({periods * ragged_rows, derivatives})});
    results["cost labels"] = labels.cost_to_go;
    results["safety labels"] = labels.worst_constraint;
    results["coarse corrections"] =
        coarse_correction(noise({two_players, periods + 1, ragged_rows}),
                          {.floors = noise({two_players, periods, ragged_rows})},
                          Restriction::doubled)
            .flatten();
  }

  /// A Newton sweep divides by what it is given, so this is a real play.
  void probe_newton_sweep() {
    const TimeGrid grid{4, {info_.units.pace}};
    const Trajectories played = simulate(*game_, self_play(constant_opponent(*game_)),
                                         draw(info_.starts, ragged_rows), grid);
    const SweepOptions sweep{.newton = NewtonSweep(info_, {info_.equilibrium}, options())};
    const Labels labels =
        sweep_backward(*game_, played, period_outcomes(*game_, played, sweep.derivatives()), sweep);
    results["Newton labels"] = labels.cost_to_go;
    results["control effects"] = labels.control_effects;
  }

  /// Without the safety branch, whose controls jump between their bounds.
  void probe_plays(const NetworkSettings& settings) {
    const EmpNetworks networks = EmpNetworks::make(game_, settings, RandomStream(Purpose::checks),
                                                   options().dtype(at::kFloat));
    const NetworkPlayer player(*game_, networks, {.safety_branch = false});
    const TimeGrid grid{4, {info_.units.pace}};
    const Trajectories played =
        player(draw(info_.starts, ragged_rows).to(at::kFloat), grid,
               {draw({{0, 0, 0, -1}, {1, 1, grid.end(), 1}}, ragged_rows).to(at::kFloat), 0.5})
            .played;
    results["played states"] = played.states;
    results["played controls"] = played.controls;
  }

  void probe_losses() {
    const std::array<int64_t, 3> jets{info_.players, ragged_rows,
                                      jet::gradient + info_.num_states()};
    Batch batch;
    for (const char* name : {"cost", "safety"}) batch.add(name, noise(jets).requires_grad_());
    for (const char* name : {"rollout.cost_label", "rollout.safety_label"})
      batch.add(name, noise(jets));
    batch.add("rollout.time", noise(ragged_rows));
    PinnLosses losses(*game_, {}, noise({}));
    results["loss terms"] = losses.add_corrections().errors(batch);
    results["slopes of the loss terms"] = at::cat(torch::autograd::grad(
        {losses.group().totals(batch).sum()}, {batch["cost"], batch["safety"]}));
  }

  void probe_returns() {
    constexpr int periods = 4;
    const Tensor by_player = noise({two_players, (periods + 1) * ragged_rows}).to(at::kFloat);
    const Tensor shared = noise((periods + 1) * ragged_rows).to(at::kFloat);
    const Tensor targets = results["returns"] =
        shared.new_zeros({two_players, periods * ragged_rows, 3});
    run(launch_on(shared, two_players * ragged_rows),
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

  /// For each constraint, the states of a large sample that are nearest to its edge. Penalties are
  /// all but zero elsewhere, and a uniform sample seldom comes close.
  States states_near_collisions() {
    const States sample = states(many_rows);
    const States on_cpu = sample.to(at::TensorOptions(at::kCPU).dtype(at::kDouble));
    const Tensor margins =
        info_.num_constraints() > 0 ? gaps(*game_, on_cpu) : constraints(*game_, on_cpu).t();
    const Tensor nearest = margins.abs()
                               .argsort(/*stable=*/true, 0, /*descending=*/false)
                               .slice(0, 0, ragged_rows)
                               .flatten()
                               .to(options().device());
    return {sample.times.index_select(0, nearest), sample.values.index_select(0, nearest)};
  }

  void probe_queries(const States& at, const std::string& where) {
    const Tensor controls = draw(info_.controls, at.size());
    const ControlPeriod control_period{info_.horizon / 60, 3};
    const RateTensors now = rates(*game_, at, controls);
    results["dynamics" + where] = now.dynamics;
    results["running costs" + where] = now.running_costs.t();
    results["penalties" + where] = now.penalties.t();
    results["constraints" + where] = constraints(*game_, at).t();
    results["terminal costs" + where] = terminal_costs(*game_, at.values);
    results["optimal controls" + where] =
        optimal_controls(*game_, at, noise({info_.players, at.size(), info_.num_states()}),
                         noise({info_.players, at.size(), jet::gradient + info_.num_states()}));
    const Tensor next = results["next states" + where] = empty_as(at.values, at.values.sizes());
    advance(*game_, at, controls, control_period, next);
    results["period outcomes" + where] =
        outcomes(*game_, at, controls, control_period, Derivatives::none).values;
    if (info_.num_constraints() > 0)
      results["least gaps" + where] = least_gaps(*game_, at, controls, control_period);
    results["period Jacobians" + where] =
        outcomes(*game_, at, controls, control_period, Derivatives::by_states).jacobians;
    results["Jacobians by the controls" + where] =
        outcomes(*game_, at, controls, control_period, Derivatives::by_states_and_controls)
            .jacobians;
    results["curvatures" + where] =
        curvatures(*game_, at, controls, to_tensor(info_.curved_entries).to(options()));
    if (info_.features > 0) results["features" + where] = own_features(*game_, at.values);
  }

  std::shared_ptr<const Game> game_;
  const GameInfo& info_;
};

/// In words, how far `found` is from `expected`. Nothing if rounding explains it.
std::string mismatch_of_entries(const Tensor& found, const Tensor& expected) {
  constexpr double tolerance = 2e-3;
  // Rounding can tip a kink, such as a relu's, in a rare entry. One wrong row of 67 is 1.5%.
  constexpr double tolerated_share = 0.005;
  constexpr double tolerated_share_of_column = 0.05;
  const int64_t columns = expected.dim() > 1 ? expected.size(-1) : 1;
  const Tensor sizes = expected.abs().reshape({-1, columns});
  const Tensor errors = (found - expected).abs().reshape({-1, columns});
  // A column that is zero but for rounding has no size of its own, so it borrows from the others.
  const auto shares_wrong = [&](double borrowed) {
    const Tensor allowed = tolerance * (sizes + sizes.mean(0) + borrowed * sizes.mean()) + 1e-12;
    return 1 - (errors <= allowed).to(at::kDouble).mean(0);
  };
  if (const auto share = shares_wrong(1e-3).mean().item<double>(); share > tolerated_share)
    return fmt::format("{:.1f}% of the entries", 100 * share);
  // One column among hundreds would pass that. It borrows more, because the slopes of a saturated
  // constraint are tiny, and rounding decides which substep they are taken at.
  if (const Tensor shares = shares_wrong(0.1);
      shares.max().item<double>() > tolerated_share_of_column)
    return fmt::format("column {}", shares.argmax().item<int64_t>() + 1);
  return {};
}

/// By length, because Adam makes a whole step of a gradient that is zero but for rounding.
std::string mismatch_of_changes(const Tensor& found, const Tensor& expected) {
  constexpr double tolerance = 0.02;
  const auto error = ((found - expected).norm() / expected.norm()).item<double>();
  return error <= tolerance ? "" : fmt::format("{:.0f}%", 100 * error);
}

std::string_view advice_on(const std::string& probe) {
  if (probe.starts_with(network_prefix))
    return "Use the reference backend (--set network.backend=reference), or --device cpu";
  if (probe.starts_with(training_prefix))
    return "Try without replay (--set training.cuda_graphs=false), or use --device cpu";
  return "Use --device cpu: the reference backend needs this kernel too";
}

void check_training(const MlpShape& shape, Backend backend, const TrainerOptions& loop,
                    at::Device device) {
  compare_probes(probe_training(shape, backend, loop, device),
                 probe_training(shape, backend, loop, at::kCPU));
}

}  // namespace

NamedTensors probe_kernels(const std::shared_ptr<const Game>& game, const NetworkSettings& settings,
                           const at::TensorOptions& options) {
  GameProber prober(game, options);
  prober.probe_game();
  prober.probe_sweeps();
  prober.probe_newton_sweep();
  prober.probe_plays(settings);
  prober.probe_losses();
  prober.probe_returns();
  prober.probe_samplers(game->info().domain);
  for (const int64_t rows : {ragged_rows, many_rows}) prober.probe_value_network(settings, rows);
  return prober.results;
}

NamedTensors probe_kernels(const zero_sum::Game& game, const CommonSettings& settings,
                           at::Device device) {
  const zero_sum::GameInfo& info = game.info();
  Prober prober(at::TensorOptions(device).dtype(at::kFloat));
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

NamedTensors probe_training(MlpShape shape, Backend backend, TrainerOptions loop,
                            at::Device device) {
  constexpr int refresh_every = 2;
  constexpr int steps = refresh_every * calls_with_replays;
  constexpr int points = 256;
  // Larger ones would take the CPU long, and the kernels' probe has covered them.
  shape.inputs = 3;
  shape.width = std::min(shape.width, 128);
  shape.depth = std::min(shape.depth, 3);
  loop.log_every = 1;
  const at::TensorOptions options = at::TensorOptions(device).dtype(at::kFloat);
  const RandomStream random(Purpose::checks);
  const Mlp network(shape, backend, random, options);
  const Tensor before = network.parameters().detach().clone();
  const BoxSampler sampler(Box::cube(shape.inputs, -1, 1), random.fork(0), options);
  Checkpoint checkpoint;
  Trainer trainer(loop, options, steps, checkpoint);
  const Tensor step = trainer.clock().step();
  // The rate, the data and the batch all vary, so whatever a replay freezes shows.
  trainer.run(
      {.name = "device check",
       .schedule = {.steps = steps, .final_learning_rate = 1e-3, .warmup_steps = steps},
       .networks = {network},
       .refresh =
           [&] {
             Batch data;
             data.add("x", sampler.draw(points, step));
             return data;
           },
       .refresh_every = refresh_every,
       .batch =
           [&](const Batch& data) {
             const Tensor x =
                 data["x"].index_select(0, draw_indices(ragged_rows, points, random.fork(1), step));
             Batch batch;
             batch.add("error", network.jets(x) - at::cat({x.square().sum(1, true), 2 * x}, 1));
             return batch;
           },
       .losses = {{"fit", 1, [](const Batch& batch) { return batch["error"].square(); }}}});
  std::vector<double> losses;
  for (const auto& row : checkpoint.log) losses.push_back(row.figures.front().second);
  return {{weight_change, network.parameters().detach() - before},
          {fmt::format("{}the losses", training_prefix), to_tensor(losses)}};
}

void compare_probes(const NamedTensors& gpu, const NamedTensors& cpu) {
  for (const auto& [name, expected] : cpu) {
    const auto mismatch_of = name == weight_change ? mismatch_of_changes : mismatch_of_entries;
    const std::string mismatch = mismatch_of(gpu.at(name).cpu(), expected);
    if (mismatch.empty()) continue;
    throw std::runtime_error(fmt::format(
        "the GPU and the CPU differ in {} of '{}', so the GPU's results cannot be trusted. {}",
        mismatch, name, advice_on(name)));
  }
}

void check_device(const std::shared_ptr<const Game>& game, const NetworkSettings& settings,
                  at::Device device, const TrainerOptions& loop) {
  if (device.is_cpu()) return;
  const at::TensorOptions floats(at::kFloat);
  compare_probes(probe_kernels(game, settings, floats.device(device)),
                 probe_kernels(game, settings, floats));
  check_training(settings.shape, settings.backend, loop, device);
}

void check_device(const zero_sum::Game& game, const CommonSettings& settings, at::Device device) {
  if (device.is_cpu()) return;
  compare_probes(probe_kernels(game, settings, device), probe_kernels(game, settings, at::kCPU));
  check_training(settings.shape, settings.backend, settings.loop, device);
}

void rehearse_training(const std::shared_ptr<const Game>& game, EmpSettings settings,
                       at::Device device) {
  TrainingSettings& training = settings.training;
  RefinementSettings& refinement = settings.refinement;
  training.pretraining_steps = std::min(training.pretraining_steps, calls_with_replays);
  training.schedule.steps = refinement.steps = refinement.correction_steps = calls_with_replays;
  settings.anchors.starts = 0;
  settings.rollouts.plan.every = refinement.plan.every = refinement.cycles = 1;
  Checkpoint none;
  EmpLearner({game, none, 0, device}, settings).train();
}

}  // namespace emp
