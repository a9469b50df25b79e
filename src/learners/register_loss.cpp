#include "emp/learners/register_loss.hpp"

#include <stdexcept>

namespace emp {
namespace {

std::multimap<std::string, detail::LossFactory>& registry() {
  static std::multimap<std::string, detail::LossFactory> losses;
  return losses;
}

}  // namespace

bool detail::register_loss(const char* name, LossFactory factory) noexcept {
  registry().emplace(name, factory);
  return true;
}

std::vector<OwnLoss> bind_own_losses(const Binder& losses) {
  std::vector<OwnLoss> chosen;
  for (const auto& [name, factory] : registry()) {
    if (registry().count(name) > 1 || losses.is_bound(name))
      throw std::logic_error("two losses are called " + name);
    OwnLoss loss{.name = name};
    losses.section(name)("weight", loss.weight, non_negative);
    loss.errors = factory(losses.section(name));
    if (loss.weight > 0) chosen.push_back(std::move(loss));
  }
  return chosen;
}

}  // namespace emp
