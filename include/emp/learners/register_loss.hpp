#pragma once

/// How a loss term joins the training. `emp/loss.hpp` shows one.

#include <vector>

#include "emp/games/batched.hpp"
#include "emp/learners/losses.hpp"

namespace emp {

struct OwnLoss {
  std::string name;
  double weight = 0;
  std::function<Tensor(const Game&, const Batch&)> errors;
};

/// Binds every registered loss under `losses`, and returns those with a weight.
std::vector<OwnLoss> bind_own_losses(const Binder& losses);

namespace detail {

using LossFactory = decltype(OwnLoss::errors) (*)(const Binder& section);
bool register_loss(const char* name, LossFactory factory) noexcept;

template <class Loss>
decltype(OwnLoss::errors) make_loss(const Binder& section) {
  Loss loss;
  if constexpr (requires { loss.parameters(section); }) loss.parameters(section);
  return [loss](const Game& game, const Batch& batch) { return loss.errors(game, batch); };
}

}  // namespace detail
}  // namespace emp

#define EMP_REGISTER_LOSS(Class, name)                       \
  [[maybe_unused]] static const bool is_registered_##Class = \
      ::emp::detail::register_loss(name, &::emp::detail::make_loss<Class>)
