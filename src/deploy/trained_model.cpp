#include "emp/deploy/trained_model.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/files.hpp"
#include "emp/core/errors.hpp"
#include "learners/emp/networks.hpp"
#include "run/experiment.hpp"
#include "run/model_file.hpp"

namespace emp {
namespace {

int seat_of(const GameInfo& info, int player) { return std::clamp(player, 0, info.players - 1); }

std::span<const double> numbers_of(const Tensor& doubles) {
  return {doubles.data_ptr<double>(), static_cast<std::size_t>(doubles.numel())};
}

}  // namespace

TrainedModel::TrainedModel(const std::filesystem::path& run, at::Device device)
    : TrainedModel(StoredRun::load(run, device)) {}

TrainedModel::TrainedModel(StoredRun run)
    : run_(std::move(run)),
      domain_(game().info().wrapped_domain()),
      floats_(to_tensor({}, 0).to(at::kFloat)) {}

LookaheadController TrainedModel::controller(std::optional<int> seat) const {
  const EvaluationSettings& settings = run_.experiment->evaluation;
  return {game(), policy(), settings.grid(game().info()), settings.lookahead, seat};
}

void TrainedModel::save(const std::filesystem::path& folder) const {
  if (exists(folder) && !is_empty(folder))
    throw InputError(folder.string() + " is not empty, and results are never overwritten");
  create_directories(folder);
  write_file(folder / "config.yaml", run_.experiment->yaml);
  save_model(folder / "model.pt", game().info(), *run_.tensors);
}

int TrainedModel::num_controls(int player) const {
  return game().info().num_controls(seat_of(game().info(), player));
}

void TrainedModel::answer(int player, std::span<const double> times, std::span<const double> states,
                          const Targets& targets) const {
  const GameInfo& info = game().info();
  const int size = info.num_states();
  const int64_t count = std::ssize(times);
  if (std::ssize(states) != count * size)
    throw InputError(
        fmt::format("a query of '{}' needs one time and {} states a row", info.name, size));
  const States at{empty_as(floats_, count), empty_as(floats_, {count, size})};
  std::ranges::transform(times, at.times.data_ptr<float>(), [&](double time) {
    return static_cast<float>(std::min(time, info.horizon));
  });
  std::ranges::copy(states, at.values.data_ptr<float>());
  const EmpPolicy::Details details = run_.epigraph_policy().details(at);

  const int seat = seat_of(info, player);
  const int own = num_controls(player);
  const auto cost_jets = player_rows_of<const float>(details.cost_jets);
  const auto safety_jets = player_rows_of<const float>(details.safety_jets);
  const auto constraints = player_rows_of<const float>(details.constraints);
  const auto controls = rows_of<const float>(details.controls);
  for (int64_t row = 0; row < count; ++row) {
    targets.statuses[row] =
        status_of(player == seat, times[row], info.horizon, size, &states[row * size],
                  domain_.lower.data(), domain_.upper.data());
    const auto write = [&](const float* source, int numbers, double* target) {
      for (int i = 0; i < numbers; ++i)
        target[row * numbers + i] = targets.statuses[row] == QueryStatus::invalid ? NAN : source[i];
    };
    write(cost_jets(seat, row), 1, targets.values);
    write(&std::max(*safety_jets(seat, row), *constraints(seat, row)), 1, targets.safeties);
    write(cost_jets(seat, row) + jet::gradient, size, targets.gradients);
    write(controls[row] + info.first_control(seat), own, targets.controls);
  }
}

Answer TrainedModel::query(int player, double time, std::span<const double> state) const {
  Answer one{.gradient = std::vector<double>(state.size()),
             .controls = std::vector<double>(num_controls(player))};
  answer(player, {&time, 1}, state,
         {&one.status, &one.value, &one.safety, one.gradient.data(), one.controls.data()});
  return one;
}

Answers TrainedModel::query(int player, const States& at) const {
  const Tensor times = at.times.to(at::kCPU, at::kDouble).contiguous();
  const Tensor states = at.values.to(at::kCPU, at::kDouble).contiguous();
  const int64_t count = times.numel();
  if (states.dim() != 2 || states.size(0) != count)
    throw InputError("a query needs a row of states for each time");
  Answers all{.statuses = std::vector<QueryStatus>(count),
              .values = empty_as(states, count),
              .safeties = empty_as(states, count),
              .gradients = empty_as(states, states.sizes()),
              .controls = empty_as(states, {count, num_controls(player)})};
  answer(player, numbers_of(times), numbers_of(states),
         {all.statuses.data(), all.values.data_ptr<double>(), all.safeties.data_ptr<double>(),
          all.gradients.data_ptr<double>(), all.controls.data_ptr<double>()});
  return all;
}

}  // namespace emp
