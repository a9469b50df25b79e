#include "emp/deploy/trained_model.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "emp/core/errors.hpp"

namespace emp {
namespace {

std::vector<double> first_row(const Tensor& rows) {
  return {rows.data_ptr<double>(), rows.data_ptr<double>() + rows.size(1)};
}

}  // namespace

TrainedModel::TrainedModel(const std::filesystem::path& run, at::Device device)
    : TrainedModel(StoredRun::load(run, device)) {}

TrainedModel::TrainedModel(const StoredRun& run)
    : game_(run.experiment.game),
      policy_(game_, run.networks, run.experiment.emp.control),
      domain_(game_->info().wrapped_domain()) {}

Answers TrainedModel::query(int player, const States& at) const {
  const GameInfo& info = game_->info();
  const int states = info.num_states();
  if (at.values.dim() != 2 || at.values.size(1) != states || at.times.dim() != 1 ||
      at.times.size(0) != at.size()) {
    throw InputError(
        fmt::format("a query of '{}' needs one time and {} states a row", info.name, states));
  }
  const Tensor times = at.times.to(at::kCPU, at::kDouble);
  const Tensor values = at.values.to(at::kCPU, at::kDouble).contiguous();
  const EmpPolicy::Details details = policy_.details({times.clamp_max(info.horizon), values});

  const int seat = std::clamp(player, 0, num_players - 1);
  const auto first_control =
      std::ranges::find(info.control_owners, seat) - info.control_owners.begin();
  const auto own_controls = std::ranges::count(info.control_owners, seat);
  Answers answers{.values = empty_as(values, at.size()),
                  .safeties = empty_as(values, at.size()),
                  .gradients = empty_as(values, values.sizes()),
                  .controls = empty_as(values, {at.size(), own_controls})};
  const auto cost_jets = player_rows_of<const float>(details.cost_jets);
  const auto safety_jets = player_rows_of<const float>(details.safety_jets);
  const auto constraints = player_rows_of<const float>(details.constraints);
  const auto controls = rows_of<const float>(details.controls);
  const auto time_rows = rows_of<const double>(times);
  const auto state_rows = rows_of<const double>(values);
  const std::array targets{rows_of<double>(answers.values), rows_of<double>(answers.safeties),
                           rows_of<double>(answers.gradients), rows_of<double>(answers.controls)};
  const std::array<int64_t, 4> sizes{1, 1, states, own_controls};
  for (int64_t row = 0; row < at.size(); ++row) {
    const QueryStatus status =
        status_of(player, *time_rows[row], info.horizon, states, state_rows[row],
                  domain_.lower.data(), domain_.upper.data());
    answers.statuses.push_back(status);
    const float safety = std::max(*safety_jets(seat, row), *constraints(seat, row));
    const std::array sources{cost_jets(seat, row), &safety, cost_jets(seat, row) + jet::gradient,
                             controls[row] + first_control};
    for (std::size_t i = 0; i < targets.size(); ++i) {
      std::transform(sources[i], sources[i] + sizes[i], targets[i][row],
                     [&](float x) { return status == QueryStatus::invalid ? NAN : x; });
    }
  }
  return answers;
}

Answer TrainedModel::query(int player, double time, std::span<const double> state) const {
  const Answers answers =
      query(player, {to_tensor({&time, 1}), to_tensor(state, {1, std::ssize(state)})});
  return {.status = answers.statuses[0],
          .value = *answers.values.data_ptr<double>(),
          .safety = *answers.safeties.data_ptr<double>(),
          .gradient = first_row(answers.gradients),
          .controls = first_row(answers.controls)};
}

}  // namespace emp
