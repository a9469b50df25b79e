#include "learners/encoder.hpp"

#include <algorithm>
#include <numbers>

#include "learners/tensor_scaling.hpp"
#include "learners/value_network_kernels.hpp"
#include "nets/pullback.hpp"

namespace emp {
namespace {

/// The range of each of the game's own features, over the domain and the players.
Box feature_ranges(const Game& game) {
  const GameInfo& info = game.info();
  Box ranges;
  const Tensor sample =
      own_features(game, sample_box(info.domain, RandomStream(Purpose::checks), 1024));
  for (int k = 0; k < info.features; ++k) {
    const auto [least, most] = sample.select(2, int64_t{k} * (1 + info.num_states())).aminmax();
    ranges.lower.push_back(least.item<double>());
    ranges.upper.push_back(most.item<double>() + (most.equal(least) ? 1 : 0));
  }
  return ranges;
}

Tensor feature_table(const Game& game, const std::optional<BudgetRange>& budgets) {
  const GameInfo& info = game.info();
  const Box own = info.features > 0 ? feature_ranges(game) : Box();
  std::vector<double> table;
  const auto add = [&](int slot, bool is_sine, double scale, double offset) {
    table.insert(table.end(), {static_cast<double>(slot), is_sine ? 1.0 : 0.0, scale, offset});
  };
  const auto add_interval = [&](int slot, double lower, double upper) {
    const double scale = 2 / (upper - lower);
    add(slot, false, scale, -scale * ((lower + upper) / 2));
  };
  const int states = info.num_states();
  for (int player = 0; player < info.players; ++player) {
    add(jet::time, false, 2 / info.horizon, -1);
    for (int position = 0; position < states; ++position) {
      int i = position;
      for (int seat = 0; info.is_symmetric && seat < player; ++seat) i = info.next_seat[i];
      if (info.is_periodic[i]) {
        add(jet::gradient + i, true, 1, 0);
        add(jet::gradient + i, true, 1, std::numbers::pi / 2);
      } else {
        add_interval(jet::gradient + i, info.domain.lower[i], info.domain.upper[i]);
      }
    }
    for (int k = 0; k < own.size(); ++k) add_interval(-1 - k, own.lower[k], own.upper[k]);
    if (budgets) add_interval(jet::gradient + states + player, budgets->front(), budgets->back());
  }
  return to_tensor(table, {info.players, -1, feature::columns});
}

}  // namespace

Encoder::Encoder(std::shared_ptr<const Game> game, const at::TensorOptions& options,
                 const std::optional<BudgetRange>& budgets, std::optional<int> only_player)
    : game_(std::move(game)),
      features_(feature_table(*game_, budgets).to(options)),
      columns_(game_->info().num_states() + (budgets ? game_->info().players : 0)),
      shared_states_(game_->info().is_symmetric && !only_player
                         ? game_->info().num_moving_states() / game_->info().players
                         : 0),
      first_player_(only_player.value_or(0)) {
  if (only_player) features_ = features_.narrow(0, *only_player, 1).clone();
}

Tensor Encoder::own_features(const States& at) const {
  const GameInfo& info = game_->info();
  if (info.features == 0) return {};
  return emp::own_features(*game_, at.values.slice(1, 0, info.num_states()))
      .narrow(0, first_player_, players());
}

Tensor Encoder::operator()(const States& at) const {
  return TensorScaling{at, *this}.encode().view({players(), at.size(), inputs()});
}

void TensorScaling::run(ScalingPass pass, const Tensor& mlp, std::span<Tensor> jets) const {
  with_scalar_of(mlp, [&]<class T> {
    ScalingRows<T> rows{.scaling = encoder.scaling<T>(1, 0), .mlp = rows_of<T>(mlp)};
    TORCH_CHECK(std::ssize(jets) <= ScalingRows<T>::most_functions, "too many functions at once");
    rows.scaling.points = at.size();
    rows.scaling.at = {rows_of<const T>(at.times), rows_of<const T>(at.values)};
    rows.scaling.own_features = player_rows_of<const T>(own_features);
    for (int i = 0; Tensor& own : jets) {
      const bool is_blank = !own.defined();
      const int64_t size = jet::gradient + at.values.size(1);
      if (is_blank) own = empty_as(mlp, {encoder.players(), at.size(), size});
      if (is_blank && pass == ScalingPass::pull_back) own.zero_();
      rows.functions[i] = {static_cast<T>(scales[i].at_start),
                           static_cast<T>(scales[i].rate),
                           {own.data_ptr<T>(), size},
                           is_blank};
      ++i;
    }
    emp::run(launch_on(mlp, mlp.size(0)), rows, pass);
  });
}

Tensor TensorScaling::encode() const {
  TORCH_CHECK(
      !is_tracked(at.values) && !is_tracked(at.times),
      "a value network's derivatives by time and state are in its jets, and not in autograd");
  TORCH_CHECK(at.values.size(1) == encoder.columns_ && at.times.size(0) == at.size() &&
                  at.values.device() == encoder.features_.device(),
              "expected one time and ", encoder.columns_, " states a row, on ",
              encoder.features_.device());
  Tensor encoded = empty_as(encoder.features_, {encoder.players() * at.size(), encoder.inputs()});
  run(ScalingPass::encode, encoded, {});
  return encoded;
}

std::vector<Tensor> TensorScaling::add_jets(const Tensor& network_jets,
                                            std::vector<Tensor> bases) const {
  run(ScalingPass::add_jets, network_jets, bases);
  if (is_tracked(network_jets)) {
    attach_pullback(bases, {network_jets}, [self = *this](const std::vector<Tensor>& by_jets) {
      return std::vector{self.pull_back(by_jets)};
    });
  }
  return bases;
}

Tensor TensorScaling::pull_back(std::vector<Tensor> by_jets) const {
  Tensor by_network_jets =
      empty_as(encoder.features_,
               {std::ssize(scales) * encoder.players() * at.size(), 1 + encoder.inputs()});
  run(ScalingPass::pull_back, by_network_jets, by_jets);
  if (std::ranges::any_of(by_jets, is_tracked)) {
    attach_pullback(by_network_jets, by_jets, [self = *this](const Tensor& x) {
      return self.add_jets(x, std::vector<Tensor>(self.scales.size()));
    });
  }
  return by_network_jets;
}

}  // namespace emp
