#include "emp/learners/register_loss.hpp"

#include "core/registry.hpp"

namespace emp {

using Losses = Registry<detail::LossFactory>;

bool detail::register_loss(const char* name, LossFactory factory) noexcept {
  return Losses::add(name, factory);
}

std::vector<OwnLoss> bind_own_losses(const Binder& losses) {
  std::vector<OwnLoss> chosen;
  for (const std::string& name : Losses::names()) {
    if (losses.is_bound(name)) throw std::logic_error("two losses are called " + name);
    OwnLoss loss{.name = name};
    losses.section(name)("weight", loss.weight, non_negative);
    loss.errors = Losses::at(name)(losses.section(name));
    if (loss.weight > 0) chosen.push_back(std::move(loss));
  }
  return chosen;
}

}  // namespace emp
