#include "learners/actor.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>

namespace emp {

UnitScale::UnitScale(const Box& box, const at::TensorOptions& options)
    : centres_(((to_tensor(box.upper) + to_tensor(box.lower)) / 2).to(options)),
      half_widths_(((to_tensor(box.upper) - to_tensor(box.lower)) / 2).to(options)) {}

Tensor UnitScale::to_unit(const Tensor& x) const { return (x - centres_) / half_widths_; }
Tensor UnitScale::from_unit(const Tensor& x) const { return centres_.addcmul(x, half_widths_); }

Tensor Actor::softened_length(const Tensor& outputs) const {
  return (outputs.square().sum(1, true) + (set_ == ControlSet::ball ? 1 : 1e-12)).sqrt();
}

Tensor Actor::squash(const Tensor& outputs) const {
  return set_ == ControlSet::box ? outputs.tanh() : outputs / softened_length(outputs);
}

Tensor Actor::jets(const Tensor& inputs) const {
  const Tensor raw = network_.jets(inputs);
  const Tensor outputs = raw.slice(2, 0, 1);
  const Tensor slopes = raw.slice(2, 1);
  const Tensor u = squash(outputs);
  return at::cat({u, set_ == ControlSet::box
                         ? (1 - u.square()) * slopes
                         : (slopes - u * (u * slopes).sum(1, true)) / softened_length(outputs)},
                 2);
}

Actors::Actors(const ActionSets& sets, const MlpShape& shape, Backend backend,
               const RandomStream& random, const at::TensorOptions& options) {
  for (int player = 0; const auto& [size, set] : sets)
    actors_.emplace_back(set, MultiMlp(size, shape, backend, random.fork(player++), options));
}

Tensor Actors::operator()(const Tensor& inputs) const {
  return at::cat({actors_[0](inputs), actors_[1](inputs)}, 1);
}

Actors Actors::frozen() const {
  Actors copy = *this;
  for (Actor& actor : copy.actors_) actor = actor.frozen();
  return copy;
}

std::vector<Mlp> Actors::networks() const {
  return join({actors_[0].network().heads(), actors_[1].network().heads()});
}

}  // namespace emp
