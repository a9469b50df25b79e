#pragma once

#include <string>
#include <vector>

#include "emp/config/binder.hpp"
#include "emp/config/config.hpp"

namespace emp {

/// The settings that a config has for either kind of game.
struct RunChoices {
  std::string method;
  std::string profile = "fast";
  int seed = 0;
  double checkpoint_seconds = 30;
  std::string yaml;  ///< Every setting as resolved. Reading it back gives the same experiment.

  std::vector<Binder::Description> settings;

  void take_settings(const Binder& bind) {
    yaml = bind.to_yaml();
    settings = bind.descriptions();
  }
  bool is_paper() const { return profile == "paper"; }
};

/// A config with one method's and one profile's sections applied, and with those choices bound.
struct Variant {
  RunChoices choices;
  Binder bind;
};

/// The variant that the config chooses, and then the others that it has sections for, so that a
/// fault in those is found too.
std::vector<Variant> variants_of(const Config& config, const std::vector<std::string>& methods,
                                 const std::string& usual_method);

/// Whether `game.name` names a zero-sum game. It loads `game.source` to find out.
bool is_zero_sum(const Config& config);

}  // namespace emp
