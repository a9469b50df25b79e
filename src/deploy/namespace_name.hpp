#pragma once

#include <string>

namespace emp {

/// Throws InputError unless a header can open a global namespace of this name beside the standard
/// headers, and beside the game's class, whose qualified name is `game_type`.
void check_namespace_name(const std::string& name, const std::string& game_type);

}  // namespace emp
