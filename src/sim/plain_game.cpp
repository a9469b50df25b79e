#include "sim/plain_game.hpp"

#include <ATen/ops/from_blob.h>

namespace emp {
namespace {

/// For a controller that has only its form on tensors.
class TensorLaw final : public runtime::Law {
 public:
  TensorLaw(const Game& game, const Controller& controller)
      : info_(game.info()), controller_(controller), recentre_(info_, at::kDouble) {}

  void play(double time, int rows, const double* states, bool recedes, double* controls,
            runtime::Scratch /*scratch*/) const override {
    const c10::NoGradGuard no_autograd;
    const Tensor values = to_tensor({states, states + rows * info_.num_states()}, {rows, -1});
    at::from_blob(controls, {rows, info_.num_controls()}, at::kDouble)
        .copy_(controller_.controls(
            {values.new_full(rows, recedes ? 0 : std::min(time, info_.horizon)),
             recedes ? recentre_(values) : values}));
  }

  int64_t bytes() const override { return 0; }

 private:
  const GameInfo& info_;
  const Controller& controller_;
  Recentring recentre_;
};

Tensor with_all_rows(const Game& game, const States& at, const Tensor& initial,
                     const std::function<void(const PlainRows&)>& body) {
  const Tensor times = at.times.to(at::kCPU, at::kDouble).contiguous();
  const Tensor states = at.values.to(at::kCPU, at::kDouble).contiguous();
  TORCH_CHECK(states.dim() == 2 && states.size(1) == game.info().num_states() &&
                  times.numel() == states.size(0),
              "expected one time and ", game.info().num_states(), " states a row");
  const Tensor controls = empty_as(states, {at.size(), game.info().num_controls()});
  if (initial.defined()) controls.copy_(initial);
  if (at.size() > 0) {
    body({0, static_cast<int>(at.size()), times.data_ptr<double>(), states.data_ptr<double>(),
          controls.data_ptr<double>()});
  }
  return controls.to(at.values.options());
}

PlainRows part_of(const PlainRows& all, const GameInfo& info, int64_t first, int64_t end) {
  return {first, static_cast<int>(end - first), all.times + first,
          all.states + first * info.num_states(), all.controls + first * info.num_controls()};
}

}  // namespace

PlainGame::PlainGame(const Game& game, const ControlPeriod& period, bool may_recede) : game_(game) {
  const GameInfo& info = game.info();
  const auto keep = [&](const auto& numbers) -> runtime::Numbers {
    return arrays_.emplace_back(numbers.begin(), numbers.end());
  };
  const auto keep_rows = [&](const std::vector<std::vector<double>>& rows) -> runtime::Numbers {
    std::vector<double>& all = arrays_.emplace_back();
    for (const auto& row : rows) all.insert(all.end(), row.begin(), row.end());
    return all;
  };
  facts = {.players = info.players,
           .states = info.num_states(),
           .controls = info.num_controls(),
           .constraints = info.num_constraints(),
           .features = info.features,
           .ranged = info.num_ranged(),
           .horizon = info.horizon,
           .period = period,
           .owners = keep(info.control_owners),
           .lowest = info.controls.lower,
           .highest = info.controls.upper,
           .lower = info.domain.lower,
           .upper = info.domain.upper,
           .is_periodic = keep(info.is_periodic),
           .first_lower = keep(info.picked_starts().lower),
           .first_upper = keep(info.picked_starts().upper),
           .guesses = keep_rows(info.guesses),
           .corners = keep_rows(info.controls.centre_and_corners()),
           .recentring = may_recede ? info.recentring : runtime::Numbers()};
}

Tensor on_plain_rows(const Game& game, const States& at, const Tensor& initial,
                     const std::function<void(const PlainRows&)>& body) {
  return with_all_rows(game, at, initial, [&](const PlainRows& all) {
    parallel_ranges(all.count, 16, [&](int64_t first, int64_t end) {
      body(part_of(all, game.info(), first, end));
    });
  });
}

Tensor for_each_state(const Game& game, const States& at, const Tensor& initial,
                      const std::function<void(int64_t, double, const double*, double*)>& body) {
  return with_all_rows(game, at, initial, [&](const PlainRows& all) {
    // A row that searches takes a thousand times as long as one that follows its plan.
    parallel_tasks(all.count, [&](int64_t row) {
      const PlainRows own = part_of(all, game.info(), row, row + 1);
      body(row, *own.times, own.states, own.controls);
    });
  });
}

std::shared_ptr<const runtime::Law> plain_law(const Game& game, const Controller& controller) {
  if (auto own = controller.plain_law()) return own;
  return std::make_shared<TensorLaw>(game, controller);
}

FeedbackLaw controller_of(const Game& game, std::shared_ptr<const runtime::Law> law, bool recedes) {
  return FeedbackLaw([&game, law = std::move(law), recedes](const States& at) {
    return on_plain_rows(game, at, {}, [&](const PlainRows& rows) {
      law->play(*rows.times, rows.count, rows.states, recedes, rows.controls,
                thread_scratch<runtime::Law>(law->bytes()));
    });
  });
}

}  // namespace emp
