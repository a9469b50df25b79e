#pragma once

/// `game.source`: games and loss terms that are compiled when a config names them.

#include "emp/config/config.hpp"

namespace emp {

/// Compiles each file unless the cache has it, and registers what it holds. Throws InputError for a
/// file that is missing or does not compile.
void load_sources(const Config& config);

/// In a CUDA build, does the same for the device code of the games that were loaded.
void load_device_code();

/// The text of the file that registers this game. Throws InputError if the program lacks it.
std::string_view source_of_game(const std::string& name);

inline constexpr char ranged_mark = '+';

/// Compiles and loads the game with the parameters at these offsets as states (see `Ranged`).
/// Returns the name that it has registered under, which begins with `ranged_mark`.
std::string load_ranged_game(const std::string& name, const std::vector<int>& offsets);

}  // namespace emp
