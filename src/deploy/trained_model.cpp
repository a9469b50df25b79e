#include "emp/deploy/trained_model.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/files.hpp"
#include "emp/core/errors.hpp"
#include "learners/emp/networks.hpp"
#include "learners/reach/policy.hpp"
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

TrainedModel::TrainedModel(StoredRun run) : run_(std::move(run)) {}

LookaheadController TrainedModel::controller(std::optional<int> seat) const {
  const EvaluationSettings& settings = run_.experiment->evaluation;
  return {game(), policy(), settings.long_grid(game().info()), settings.lookahead, seat};
}

Tensor TrainedModel::safety_values(int player, const States& at) const {
  return run_.reach_policy().values(player, at);
}

FeedbackLaw TrainedModel::filter(const Controller& controller, int player) const {
  return run_.reach_policy().filter(controller, player,
                                    run_.experiment->evaluation.grid(game().info()).control_period);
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
                          const runtime::AnswerRows& answers) const {
  const GameInfo& info = game().info();
  const int size = info.num_states();
  const int64_t count = std::ssize(times);
  if (std::ssize(states) != count * size)
    throw InputError(
        fmt::format("a query of '{}' needs one time and {} states a row", info.name, size));
  const auto& law = run_.epigraph_policy().plain().law;
  const int own = num_controls(player);
  parallel_ranges(count, 64, [&](int64_t first, int64_t end) {
    law.answer(player, end - first, times.data() + first, states.data() + first * size,
               {answers.statuses + first, answers.values + first, answers.safeties + first,
                answers.gradients + first * size, answers.controls + first * own},
               thread_scratch<TrainedModel>(law.bytes()));
  });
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
