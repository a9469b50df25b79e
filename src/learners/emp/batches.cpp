#include "learners/emp/batches.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include <ATen/TensorOperators.h>
#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/full.h>

#include "learners/emp/batch_kernels.hpp"

namespace emp {
namespace {

States states_of(const Batch& batch, const std::string& part) {
  return {batch[part + ".time"], batch[part + ".state"]};
}

/// Few shares would leave threads idle, so a small batch stays whole, with threads in its kernels.
int64_t count_minibatches(const Batch& points) {
  constexpr int64_t states_per_minibatch = 1500;
  constexpr int64_t fewest_minibatches = 8;
  int64_t states = 0;
  int64_t smallest_part = std::numeric_limits<int64_t>::max();
  for (const auto& [name, tensor] : points) {
    if (!name.ends_with(".time")) continue;
    states += tensor.size(0);
    smallest_part = std::min(smallest_part, tensor.size(0));
  }
  const int64_t shares = std::min(states / states_per_minibatch, smallest_part);
  return shares < fewest_minibatches ? 1 : shares;
}

void add_network_jets(Batch& batch, const EmpNetworks& networks) {
  std::vector<std::string> parts;
  std::vector<Batch> points;
  for (const std::string part : {"rollout", "next", "interior", "boundary"}) {
    if (!batch.has(part + ".time")) continue;
    parts.push_back(part);
    points.emplace_back().add("all.time", batch[part + ".time"]);
    points.back().add("all.state", batch[part + ".state"]);
  }
  const States all = states_of(join_rows(points), "all");
  const std::vector<Tensor> both = ValueNetwork::jets_of({&networks.safety, &networks.cost}, all);
  for (const auto& [name, jets] : {std::pair{"safety", both[0]}, {"cost", both[1]}}) {
    batch.add(name, jets);
    for (int64_t first = 0; const std::string& part : parts) {
      const int64_t count = batch[part + ".time"].size(0);
      batch.add(part + "." + name, batch[name].narrow(1, first, count));
      first += count;
    }
  }
}

}  // namespace

void add_interior_terms(Batch& batch, const Game& game, const EmpSettings& settings,
                        const Tensor& penalty_share) {
  const States at = states_of(batch, "interior");
  const RateTensors now = rates(game, at,
                                extract_controls(game, at, batch["interior.cost"],
                                                 batch["interior.safety"], settings.control));
  batch.add("interior.dynamics", now.dynamics);
  batch.add("interior.running_cost", now.running_costs);
  batch.add("interior.penalty", now.penalties);
  if (settings.own_losses.empty()) return;
  const Tensor flow = at::constant_pad_nd(now.dynamics, {jet::gradient, 0}, 1);
  flow.select(1, jet::value).zero_();
  batch.add("interior.flow", flow);
  const bool is_penalised = settings.rollouts.multiplier == Multiplier::smooth;
  batch.add("interior.cost_rate", is_penalised
                                      ? now.running_costs.addcmul(now.penalties, penalty_share)
                                      : now.running_costs);
}

void add_boundary_terms(Batch& batch, const Game& game, const EmpSettings& settings) {
  const States at = states_of(batch, "boundary");
  const bool reads_terminal_cost = settings.network.terminal == TerminalForm::loss ||
                                   settings.residual.form == ResidualForm::combined ||
                                   !settings.own_losses.empty();
  if (reads_terminal_cost)
    batch.add("boundary.terminal_cost", terminal_costs(game, at.values).select(2, jet::value));
}

BatchBuilder::BatchBuilder(std::shared_ptr<const Game> game, EmpSettings settings,
                           const RandomStream& random, const ScheduleClock& clock)
    : game_(std::move(game)),
      settings_(std::move(settings)),
      domain_(game_->info().domain, random.fork(0), clock.window().options()),
      times_(random.fork(1)),
      budgets_({{0}, {1}}, random.fork(2), clock.window().options()),
      rows_(random.fork(3)),
      anchor_rows_(random.fork(4)),
      step_(clock.step()),
      window_(clock.window()),
      penalty_share_(clock.penalty_share()) {}

Minibatches BatchBuilder::build(const EmpNetworks& networks, const BatchParts& parts,
                                const Batch& rollouts, const Batch& anchors) const {
  Batch points = labelled_rows(rollouts, anchors, parts.rollout_states);
  add_uniform_points(points, parts);
  if (settings_.residual.form == ResidualForm::combined) add_budgets(points, rollouts);
  const bool may_split = step_.is_cpu() && !parts.stays_whole && settings_.own_losses.empty();
  Minibatches shares;
  for (int64_t i = 0, count = may_split ? count_minibatches(points) : 1; i < count; ++i) {
    shares.emplace_back([=, this, &networks] {
      Batch batch = count == 1 ? points : minibatch_of(points, i, count);
      add_network_jets(batch, networks);
      const c10::NoGradGuard no_autograd;
      if (parts.interior_states > 0) add_interior_terms(batch, *game_, settings_, penalty_share_);
      if (parts.boundary_states > 0) add_boundary_terms(batch, *game_, settings_);
      return batch;
    });
  }
  return shares;
}

Batch BatchBuilder::labelled_rows(const Batch& rollouts, const Batch& anchors, int count) const {
  if (rollouts.empty()) return rollouts;
  const double share = anchors.empty() ? 0 : settings_.anchors.share;
  const auto all = static_cast<double>(rollouts["rollout.time"].size(0));
  const auto anchored = static_cast<int64_t>(share * (count > 0 ? count : all / (1 - share)));
  if (count == 0 && anchored == 0) return rollouts;
  std::vector<RowDraw> draws{{.rows = &rollouts, .random = rows_}};
  if (count > 0) draws[0].count = count - anchored;
  if (anchored > 0) draws.push_back({&anchors, anchored, anchor_rows_});
  return draw_rows(draws, step_);
}

void BatchBuilder::add_uniform_points(Batch& batch, const BatchParts& parts) const {
  const int interior = parts.interior_states;
  const int count = interior + parts.boundary_states;
  if (count == 0) return;
  const States at{empty_as(window_, count), empty_as(window_, {count, game_->info().num_states()})};
  run(launch_on(window_, count),
      UniformPoints{domain_.into<float>(at.values, step_), times_, window_.data_ptr<float>(),
                    game_->info().horizon, interior, at.times.data_ptr<float>()});
  const Tensor dangers = constraints(*game_, at);
  const auto add = [&](const std::string& part, int begin, int end) {
    if (begin == end) return;
    batch.add(part + ".time", at.times.slice(0, begin, end));
    batch.add(part + ".state", at.values.slice(0, begin, end));
    batch.add(part + ".constraint", dangers.slice(1, begin, end));
  };
  add("interior", 0, interior);
  add("boundary", interior, count);
}

void BatchBuilder::add_budgets(Batch& batch, const Batch& rollouts) const {
  // z must span the costs that occur, and those are only known from the rollouts.
  Tensor lowest = at::full({}, 0, window_.options());
  Tensor highest = at::full({}, settings_.residual.least_budget_range, window_.options());
  if (!rollouts.empty()) {
    const auto [least, most] = rollouts["rollout.cost_label"].select(2, jet::value).aminmax();
    lowest = lowest.minimum(least);
    highest = highest.maximum(most);
  }
  for (const std::string part : {"interior", "boundary"}) {
    if (!batch.has(part + ".time")) continue;
    const Tensor shares =
        budgets_.draw(game_->info().players * batch[part + ".time"].size(0), step_);
    batch.add(part + ".budget",
              lowest + (highest - lowest) * shares.view({game_->info().players, -1}));
  }
}

}  // namespace emp
