#pragma once

#include <filesystem>
#include <string>

#include "emp/core/tensor_file.hpp"

namespace emp {

/// What a game's own functions give at fixed points of its boxes. It tells a game whose code has
/// changed from one that was only compiled again, or against another release.
class Fingerprint {
 public:
  /// Builds the game, of either kind, from the `game:` section of `yaml`. `source` names the text.
  Fingerprint(const std::string& yaml, const std::filesystem::path& source);

  /// That section as resolved now, with any key that the game has gained.
  const std::string& settings() const { return settings_; }
  /// A few numbers for each function, under its name.
  const NamedTensors& responses() const { return responses_; }

  /// Throws InputError, which names the source, the game and the functions, if any of `stored`
  /// differs by more than rounding. Files from before fingerprints have none, and pass.
  void check(const NamedTensors& stored) const;

 private:
  std::string source_;
  std::string game_;
  std::string settings_;
  NamedTensors responses_;
};

}  // namespace emp
