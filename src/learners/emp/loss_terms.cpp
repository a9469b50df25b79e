#include "learners/emp/loss_terms.hpp"

#include <utility>

#include "learners/emp/gradient_weights.hpp"
#include "nets/pullback.hpp"

namespace emp {

PinnLosses::PinnLosses(const Game& game, EmpSettings settings, Tensor penalty_share)
    : game_(&game), settings_(std::move(settings)), penalty_share_(std::move(penalty_share)) {}

void PinnLosses::add(PinnTerm kind, const char* part, std::string name, double weight) {
  terms_.push_back({kind, {std::move(name), weight}, part});
}

PinnLosses& PinnLosses::add_residuals() {
  const LossWeights& weights = settings_.losses;
  if (settings_.residual.form == ResidualForm::combined) {
    add(PinnTerm::combined_residual, "interior", "residual", weights.residual);
  } else {
    add(PinnTerm::residual, "interior", "residual", weights.residual);
    add(PinnTerm::safety_residual, "interior", "safety_residual", weights.safety_residual);
  }
  return *this;
}

PinnLosses& PinnLosses::add_boundaries(ResidualForm form) {
  const double weight = settings_.losses.boundary;
  if (form == ResidualForm::combined) {
    add(PinnTerm::combined_boundary, "boundary", "boundary", weight);
    return *this;
  }
  add(PinnTerm::safety_boundary, "boundary", "safety_boundary", weight);
  if (settings_.network.terminal == TerminalForm::loss)
    add(PinnTerm::cost_boundary, "boundary", "boundary", weight / settings_.cost_unit);
  return *this;
}

PinnLosses& PinnLosses::add_rollouts() {
  const LossWeights& weights = settings_.losses;
  slot_weights_ = gradient_weights(*game_, settings_).to(penalty_share_.options()).contiguous();
  add(PinnTerm::value, "rollout", "value", weights.value);
  add(PinnTerm::gradient, "rollout", "gradient", weights.gradient);
  add(PinnTerm::safety, "rollout", "safety", weights.safety);
  add(PinnTerm::safety_gradient, "rollout", "safety_gradient", weights.safety_gradient);
  if (weights.control > 0) add(PinnTerm::control, "rollout", "control", weights.control);
  return *this;
}

PinnLosses& PinnLosses::add_bellman(double period) {
  period_ = period;
  add(PinnTerm::bellman, "rollout", "bellman", settings_.losses.bellman);
  add(PinnTerm::safety_bellman, "rollout", "safety_bellman", settings_.losses.safety_bellman);
  return *this;
}

PinnLosses& PinnLosses::add_corrections() {
  settings_.losses.under_prediction = 1;
  add(PinnTerm::value, "rollout", "correction", 1);
  add(PinnTerm::safety, "rollout", "safety_correction", 1);
  return *this;
}

template <class T>
PinnLossRows<T> PinnLosses::rows_of_batch(const Batch& batch) const {
  const auto found = [&](const char* name) { return batch.has(name) ? batch[name] : Tensor(); };
  const auto count = [&](const char* name) { return batch.has(name) ? batch[name].size(0) : 0; };
  const auto view = [&](const char* name) {
    const Tensor tensor = found(name);
    return player_rows_of<const T>(
        tensor.dim() > 3 ? tensor.view({tensor.size(0), tensor.size(1), -1}) : tensor);
  };
  PinnLossRows<T> rows{
      .rollout = {count("rollout.time"), view("rollout.cost_label"), view("rollout.safety_label"),
                  view("rollout.control_effects"), player_rows_of<const T>(slot_weights_)},
      .next = {count("next.time"), view("next.period_cost"), view("next.period_constraint")},
      .interior = {count("interior.time"), rows_of<const T>(found("interior.dynamics")),
                   view("interior.running_cost"), view("interior.penalty"),
                   view("interior.constraint"), view("interior.budget")},
      .boundary = {count("boundary.time"), view("boundary.terminal_cost"),
                   view("boundary.constraint"), view("boundary.budget")},
      .costs = view("cost"),
      .safeties = view("safety"),
      .states = game_->info().num_states(),
      .most_controls = game_->info().most_controls(),
      .penalty_share = settings_.rollouts.multiplier == Multiplier::smooth
                           ? penalty_share_.data_ptr<T>()
                           : nullptr,
      .under_prediction = static_cast<T>(settings_.losses.under_prediction),
      .control_width = static_cast<T>(settings_.losses.control_width),
      .period = static_cast<T>(period_)};
  for (const Term& term : terms_) rows.columns[static_cast<int>(term.kind)] = ++rows.num_columns;
  return rows;
}

Tensor PinnLosses::errors(const Batch& batch) const {
  const Tensor& jets = batch["cost"];
  Tensor all = empty_as(jets, {jets.size(0) * jets.size(1), std::ssize(terms_)});
  with_scalar_of(jets, [&]<class T> {
    PinnLossRows<T> rows = rows_of_batch<T>(batch);
    rows.errors = rows_of<T>(all);
    run(launch_on(all, all.size(0)), rows);
  });
  return all;
}

LossGroup PinnLosses::group() const {
  const auto self = std::make_shared<const PinnLosses>(*this);
  const auto pull_back = [self](const Batch& batch, const Tensor& weights) {
    const Tensor& jets = batch["cost"];
    std::vector slopes{empty_as(jets, jets.sizes()), empty_as(jets, jets.sizes())};
    with_scalar_of(jets, [&]<class T> {
      PinnLossRows<T> rows = self->rows_of_batch<T>(batch);
      rows.weights = weights.data_ptr<T>();
      rows.by_costs = player_rows_of<T>(slopes[0]);
      rows.by_safeties = player_rows_of<T>(slopes[1]);
      run(launch_on(jets, jets.size(0) * jets.size(1)), rows);
    });
    return slopes;
  };
  LossGroup all{.totals = [self, pull_back](const Batch& batch) {
    Tensor totals = self->errors(batch).sum(0);
    attach_pullback(totals, std::vector{batch["cost"], batch["safety"]},
                    [=](const Tensor& weights) { return pull_back(batch, weights); });
    return totals;
  }};
  for (const Term& term : terms_) all.terms.push_back(term.about);
  all.count_rows = [self](const Batch& batch, std::size_t term) {
    return batch["cost"].size(0) * batch[self->terms_[term].part + std::string(".time")].size(0);
  };
  return all;
}

std::vector<LossTerm> own_losses(const Game& game, const EmpSettings& settings) {
  std::vector<LossTerm> terms;
  terms.reserve(settings.own_losses.size());
  for (const OwnLoss& loss : settings.own_losses) {
    terms.push_back({loss.name, loss.weight, [&game, errors = loss.errors](const Batch& batch) {
                       return errors(game, batch);
                     }});
  }
  return terms;
}

}  // namespace emp
