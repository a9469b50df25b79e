#include "emp/run/choices.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "emp/core/errors.hpp"
#include "emp/core/text.hpp"
#include "emp/games/game.hpp"

namespace emp {
namespace {

std::vector<std::string> profile_names() { return {"fast", "paper"}; }

/// The names under `group` other than `chosen`. Throws for one that is not of `known`.
std::vector<std::string> other_choices(const Config& config, const std::string& group,
                                       const std::vector<std::string>& known,
                                       const std::string& chosen) {
  std::vector<std::string> others;
  for (const auto& [name, origin] : config.choices(group)) {
    if (std::ranges::count(known, name) == 0) {
      throw InputError(fmt::format("{0}: unknown key '{1}.{2}'. Did you mean '{1}.{3}'?", origin,
                                   group, name, nearest_name(name, known)));
    }
    if (name != chosen) others.push_back(name);
  }
  return others;
}

}  // namespace

std::vector<Variant> variants_of(const Config& config, const std::vector<std::string>& methods) {
  RunChoices chosen{.method = methods.front()};
  Binder{config}("method", chosen.method, methods);
  Binder{config}("profile", chosen.profile, profile_names());

  std::vector<Variant> variants;
  const auto add = [&](const Config& source, const std::string& method) {
    const Config for_method = source.with_choice("methods", method);
    std::vector<std::string> profiles =
        other_choices(for_method, "profiles", profile_names(), chosen.profile);
    profiles.insert(profiles.begin(), chosen.profile);
    for (const std::string& profile : profiles) {
      RunChoices choices{.method = method, .profile = profile};
      const Binder bind(for_method.with_choice("profiles", profile));
      bind("method", choices.method, {method});
      bind("profile", chosen.profile, {chosen.profile});
      bind("seed", choices.seed, non_negative);
      bind("checkpoint_seconds", choices.checkpoint_seconds, non_negative);
      variants.push_back({choices, bind});
    }
  };
  add(config, chosen.method);
  for (const std::string& method : other_choices(config, "methods", methods, chosen.method))
    add(config.only({"game", "methods"}), method);
  return variants;
}

bool is_zero_sum(const Config& config) {
  const Entry* name = config.find("game.name");
  return name != nullptr && name->items.size() == 1 && is_zero_sum_game(lowercase(name->items[0]));
}

}  // namespace emp
