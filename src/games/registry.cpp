// The games of both kinds by name. One table holds them, so that a game that is given to the wrong
// app is met with the right one's name.

#include "core/registry.hpp"

#include <stdexcept>
#include <variant>

#include "emp/games/game.hpp"
#include "emp/games/zero_sum/game.hpp"
#include "games/ranges.hpp"
#include "games/source/loader.hpp"

namespace emp {
namespace {

using Games = Registry<std::variant<detail::GameFactory, zero_sum::detail::GameFactory>>;

/// The classes that `load_ranged_game` derives, under the names that it gives them.
using RangedGames = Registry<detail::GameFactory>;

template <class Factory>
auto make(const Binder& config, std::string_view if_of_other_kind, const auto& build) {
  const Binder section = config.section("game");
  std::string name;
  section("name", name, Games::names());
  if (name.empty()) section.refuse_missing("name");
  const Factory* factory = std::get_if<Factory>(&Games::at(name));
  if (factory == nullptr) section.refuse("name", if_of_other_kind);
  auto game = build(*factory, name, section);
  section.keep("source");  // Only now, so that a model does not depend on where its source lies.
  return game;
}

}  // namespace

bool detail::register_game(const char* name, GameFactory factory) noexcept {
  return std::string_view(name).starts_with(ranged_mark) ? RangedGames::add(name, factory)
                                                         : Games::add(name, factory);
}

bool zero_sum::detail::register_game(const char* name, GameFactory factory) noexcept {
  return Games::add(name, factory);
}

bool is_zero_sum_game(const std::string& name) {
  return Games::has(name) && std::holds_alternative<zero_sum::detail::GameFactory>(Games::at(name));
}

std::shared_ptr<const Game> make_game(const Binder& config, const std::optional<Units>& units) {
  return make<detail::GameFactory>(
      config, "names a zero-sum game with a free final time. saldg_train solves and scores those",
      [&](const detail::GameFactory& own, const std::string& name, const Binder& section) {
        const auto [ranges, offsets] = read_ranges(config.config(), own);
        return (ranges.empty() ? own : RangedGames::at(load_ranged_game(name, offsets)))
            .make(name, section, units, ranges);
      });
}

std::shared_ptr<const zero_sum::Game> zero_sum::make_game(const Binder& config) {
  return make<detail::GameFactory>(config,
                                   "names a general-sum game. emp_train and emp_solve take those",
                                   [](auto factory, const std::string& name,
                                      const Binder& section) { return factory(name, section); });
}

}  // namespace emp
