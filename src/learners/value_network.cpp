#include "emp/learners/value_network.hpp"

#include <numbers>
#include <utility>

#include <ATen/ops/cat.h>

#include "emp/nets/pullback.hpp"
#include "learners/value_network_kernels.hpp"

namespace emp {
namespace {

Tensor feature_table(const GameInfo& info) {
  std::vector<double> table;
  const auto add = [&](int slot, bool is_sine, double scale, double offset) {
    table.insert(table.end(), {static_cast<double>(slot), is_sine ? 1.0 : 0.0, scale, offset});
  };
  const int states = info.num_states();
  for (int player = 0; player < num_players; ++player) {
    add(jet::time, false, 2 / info.horizon, -1);
    for (int position = 0; position < states; ++position) {
      const int i = info.is_symmetric ? (position + player * states / 2) % states : position;
      if (info.is_periodic[i]) {
        add(jet::gradient + i, true, 1, 0);
        add(jet::gradient + i, true, 1, std::numbers::pi / 2);
      } else {
        const double scale = 2 / info.domain.width(i);
        add(jet::gradient + i, false, scale, -scale * info.domain.centre(i));
      }
    }
  }
  return to_tensor(table, {num_players, -1, feature::columns});
}

/// The passes of `frame.hpp` at given points. It owns what it reads, so that
/// autograd can keep a copy.
struct TensorFrame {
  States at;
  Tensor features;
  double scale;
  double scale_rate;
  int shared_states;

  int64_t rows() const { return num_players * at.size(); }
  int64_t inputs() const { return features.size(1); }

  void run(FramePass pass, const Tensor& source, const Tensor& target) const {
    with_scalar_of(features, [&]<class T> {
      const Frame<T> frame{.points = at.size(),
                           .at = {rows_of<const T>(at.times), rows_of<const T>(at.values)},
                           .inputs = static_cast<int>(inputs()),
                           .features = player_rows_of<const T>(features),
                           .scale = static_cast<T>(scale),
                           .scale_rate = static_cast<T>(scale_rate),
                           .shared_states = shared_states};
      const auto flat = [](const Tensor& x) {
        return x.defined() ? Rows<T>{x.data_ptr<T>(), x.size(-1)} : Rows<T>();
      };
      const Rows<T> in = flat(source);
      emp::run(launch_on(features, rows()), frame, pass, Rows<const T>{in.data, in.stride},
               flat(target));
    });
  }

  Tensor encode() const {
    Tensor encoded = empty_as(features, {rows(), inputs()});
    run(FramePass::encode, {}, encoded);
    return encoded;
  }

  Tensor zero_jets() const {
    return empty_as(features, {num_players, at.size(), jet::gradient + at.values.size(1)}).zero_();
  }

  // These two are linear and each other's transpose, so each is the other's derivative.
  Tensor add_jets(const Tensor& network_jets, Tensor base) const {
    run(FramePass::add_jets, network_jets, base);
    if (is_tracked(network_jets)) {
      attach_pullback(base, network_jets,
                      [self = *this](const Tensor& by_jets) { return self.pull_back(by_jets); });
    }
    return base;
  }

  Tensor pull_back(const Tensor& by_jets) const {
    Tensor by_network_jets = empty_as(features, {rows(), 1 + inputs()});
    run(FramePass::pull_back, by_jets, by_network_jets);
    if (is_tracked(by_jets)) {
      attach_pullback(by_network_jets, by_jets, [self = *this](const Tensor& x) {
        return self.add_jets(x, self.zero_jets());
      });
    }
    return by_network_jets;
  }
};

}  // namespace

ValueNetwork::ValueNetwork(std::shared_ptr<const Game> game, MlpShape shape, Backend backend,
                           OutputForm form, const RandomStream& random,
                           const at::TensorOptions& options)
    : game_(std::move(game)), form_(form), features_(feature_table(game_->info()).to(options)) {
  shape.inputs = static_cast<int>(features_.size(1));
  for (int player = 0; player < (game_->info().is_symmetric ? 1 : num_players); ++player) {
    networks_.emplace_back(shape, backend, random.fork(player), options);
  }
}

Tensor ValueNetwork::jets(const States& at) const {
  TORCH_CHECK(
      !is_tracked(at.values) && !is_tracked(at.times),
      "a value network's derivatives by time and state are in its jets, and not in autograd");
  TORCH_CHECK(at.values.size(1) == game_->info().num_states() && at.times.size(0) == at.size() &&
                  at.values.device() == features_.device(),
              "expected one time and ", game_->info().num_states(), " states a row, on ",
              features_.device());
  const TensorFrame frame{at, features_, form_.scale,
                          form_.meets_terminal_cost ? -form_.scale / game_->info().horizon : 0,
                          networks_.size() == 1 ? game_->info().num_states() / 2 : 0};
  const Tensor inputs = frame.encode();
  const Tensor network_jets = networks_.size() == 1
                                  ? networks_[0].jets(inputs)
                                  : at::cat({networks_[0].jets(inputs.slice(0, 0, at.size())),
                                             networks_[1].jets(inputs.slice(0, at.size()))});
  return frame.add_jets(network_jets, form_.meets_terminal_cost ? terminal_costs(*game_, at.values)
                                                                : frame.zero_jets());
}

ValueNetwork ValueNetwork::frozen() const {
  ValueNetwork copy = *this;
  for (Mlp& network : copy.networks_) network = network.frozen();
  return copy;
}

}  // namespace emp
