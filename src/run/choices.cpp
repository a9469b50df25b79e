#include "run/choices.hpp"

#include <algorithm>
#include <array>
#include <map>

#include <fmt/format.h>

#include "core/progress.hpp"
#include "core/text.hpp"
#include "emp/core/errors.hpp"
#include "emp/games/game.hpp"
#include "games/source/loader.hpp"

namespace emp {
namespace {

std::vector<std::string> profile_names() { return {"fast", "paper"}; }

/// The names under `group` other than `chosen`. Throws for one that is not of `known`.
std::vector<std::string> other_choices(const Config& config, const std::string& group,
                                       const std::vector<std::string>& known,
                                       const std::string& chosen) {
  std::vector<std::string> others;
  for (const auto& [name, origin] : config.choices(group)) {
    if (!std::ranges::contains(known, name)) {
      throw InputError(fmt::format("{0}: unknown key '{1}.{2}'. Did you mean '{1}.{3}'?", origin,
                                   group, name, nearest_name(name, known)));
    }
    if (name != chosen) others.push_back(name);
  }
  return others;
}

bool have_same_value(const Entry& lost, const Entry& won) {
  return std::ranges::equal(lost.items, won.items, [](const std::string& a, const std::string& b) {
    return lowercase(a) == lowercase(b) || (parse_number(a) && parse_number(a) == parse_number(b));
  });
}

/// Names each line of the file that loses to a section of the chosen method or profile.
///
/// The shipped configs keep their tuning under `methods.NAME.profiles`, where whoever adds a line
/// to a copy does not look. So that section may override only its own method's lines.
void check_overrides(const Config& config, const RunChoices& chosen) {
  const std::string method = fmt::format("methods.{}.", chosen.method);
  const std::string profile = fmt::format("profiles.{}.", chosen.profile);
  const std::array<std::string, 4> sections{"", method, profile, method + profile};
  std::map<std::string, std::vector<std::string>> spellings;  // Of each setting, the weakest first.
  for (const std::string& section : sections) {
    for (const auto& [key, entry] : config.entries()) {
      if (key.starts_with(section) && !entry.items.empty())
        spellings[key.substr(section.size())].push_back(key);
    }
  }
  std::string refusal;
  for (const auto& [setting, keys] : spellings) {
    const auto is_from_command_line = [&](const std::string& key) {
      return config.find(key)->layer > 0;
    };
    if (keys.size() < 2 || setting.starts_with("profiles.") ||
        std::ranges::any_of(keys, is_from_command_line))
      continue;
    const std::string& loser = keys[keys.size() - 2];
    const Entry& lost = *config.find(loser);
    const Entry& won = *config.find(keys.back());
    if (have_same_value(lost, won)) continue;
    const std::string conflict = fmt::format("{}: '{}' has no effect, because {} sets '{}'",
                                             lost.origin, loser, won.origin, keys.back());
    if (keys.back().starts_with(sections.back()) && !loser.starts_with(method)) {
      refusal += conflict + ".\n";
    } else {
      warn("{}", conflict);
    }
  }
  if (!refusal.empty())
    throw InputError(refusal + "Change the value there, or remove one of the two lines");
}

/// The command line speaks of the chosen profile, and need not suit another. So another is checked
/// without the sections that it changes. `typed` is `config` before a method's section is applied.
Config for_other_profile(const Config& config, const Config& typed) {
  const auto section_of = [](const std::string& key) { return key.substr(0, key.find('.')); };
  std::vector<std::string> sections;
  for (const auto& [key, entry] : config.entries()) sections.push_back(section_of(key));
  for (const auto& [key, entry] : typed.entries()) {
    if (entry.layer > 0) std::erase(sections, section_of(key));
  }
  sections.insert(sections.end(), {"game", "profiles"});
  return config.only(sections);
}

}  // namespace

std::vector<Variant> variants_of(const Config& config, const std::vector<std::string>& methods,
                                 const std::string& usual_method) {
  RunChoices chosen{.method = usual_method};
  Binder{config}("method", chosen.method, methods);
  Binder{config}("profile", chosen.profile, profile_names());
  check_overrides(config, chosen);

  std::vector<Variant> variants;
  const auto add = [&](const Config& source, const std::string& method) {
    const Config for_method = source.with_choice("methods", method);
    std::vector<std::string> profiles =
        other_choices(for_method, "profiles", profile_names(), chosen.profile);
    profiles.insert(profiles.begin(), chosen.profile);
    for (const std::string& profile : profiles) {
      RunChoices choices{.method = method, .profile = profile};
      const Config own =
          profile == chosen.profile ? for_method : for_other_profile(for_method, source);
      const Binder bind(own.with_choice("profiles", profile));
      bind("method", choices.method, {method});
      bind("profile", chosen.profile, {chosen.profile});
      bind("seed", choices.seed, non_negative, "Seeds every random draw but the test starts.");
      bind("checkpoint_seconds", choices.checkpoint_seconds, non_negative,
           "The time between two checkpoints.");
      variants.push_back({choices, bind});
    }
  };
  add(config, chosen.method);
  for (const std::string& method : other_choices(config, "methods", methods, chosen.method))
    add(config.only({"game", "methods"}), method);
  return variants;
}

bool is_zero_sum(const Config& config) {
  load_sources(config);
  const Entry* name = config.find("game.name");
  return name != nullptr && name->items.size() == 1 && is_zero_sum_game(lowercase(name->items[0]));
}

}  // namespace emp
