#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace emp {

/// A finite number as people type it: `-3`, `+0.5`, `1e4` or `20_000`.
std::optional<double> parse_number(std::string_view text);

std::string lowercase(std::string_view text);

/// The fewest insertions, deletions, replacements and swaps of neighbours that turn `a` into `b`.
int edit_distance(std::string_view a, std::string_view b);

/// The candidate that `typed` was most likely meant to be. A dotted name also matches by its last
/// part, which finds a key in the wrong section.
std::string nearest_name(std::string_view typed, std::span<const std::string> candidates);

}  // namespace emp
