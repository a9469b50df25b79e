// The games of both kinds by name. One table holds them, so that a game that is given to the wrong
// app is met with the right one's name.

#include <map>
#include <stdexcept>
#include <variant>

#include "emp/games/game.hpp"
#include "emp/games/zero_sum/game.hpp"

namespace emp {
namespace {

using AnyFactory = std::variant<detail::GameFactory, zero_sum::detail::GameFactory>;

std::multimap<std::string, AnyFactory>& registry() {
  static std::multimap<std::string, AnyFactory> games;
  return games;
}

template <class Factory>
auto make(const Binder& config, std::string_view if_of_other_kind) {
  std::vector<std::string> names;
  for (const auto& [name, factory] : registry()) names.push_back(name);
  const Binder section = config.section("game");
  std::string name;
  section("name", name, names);
  if (name.empty()) section.refuse_missing("name");
  if (registry().count(name) > 1) throw std::logic_error("two games are registered as " + name);
  const Factory* factory = std::get_if<Factory>(&registry().find(name)->second);
  if (factory == nullptr) section.refuse("name", if_of_other_kind);
  return (*factory)(name, section);
}

}  // namespace

bool detail::register_game(const char* name, GameFactory factory) noexcept {
  registry().emplace(name, factory);
  return true;
}

bool zero_sum::detail::register_game(const char* name, GameFactory factory) noexcept {
  registry().emplace(name, factory);
  return true;
}

bool is_zero_sum_game(const std::string& name) {
  const auto found = registry().find(name);
  return found != registry().end() &&
         std::holds_alternative<zero_sum::detail::GameFactory>(found->second);
}

std::shared_ptr<const Game> make_game(const Binder& config) {
  return make<detail::GameFactory>(
      config, "names a zero-sum game with a free final time. saldg_train solves and scores those");
}

std::shared_ptr<const zero_sum::Game> zero_sum::make_game(const Binder& config) {
  return make<detail::GameFactory>(config,
                                   "names a general-sum game. emp_train and emp_solve take those");
}

}  // namespace emp
