#include "core/text.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <vector>

namespace emp {
namespace {

/// As `lr` and `learn` do `learning_rate`.
bool abbreviates(std::string_view typed, std::string_view name) {
  std::string initials;
  for (std::size_t i = 0; i < name.size(); ++i) {
    if (i == 0 || name[i - 1] == '_') initials += name[i];
  }
  return (typed.size() > 1 && typed == initials) || (typed.size() > 2 && name.starts_with(typed));
}

}  // namespace

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  const auto is_digit = [&](std::size_t i) {
    return i < text.size() && text[i] >= '0' && text[i] <= '9';
  };
  std::string digits;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool groups_digits = text[i] == '_' && is_digit(i - 1) && is_digit(i + 1);
    if (!groups_digits) digits += text[i];
  }
  double number = 0;
  const char* end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, number);
  if (error != std::errc() || stop != end || !std::isfinite(number)) return std::nullopt;
  return number;
}

std::string lowercase(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return result;
}

int edit_distance(std::string_view a, std::string_view b) {
  std::vector distance(a.size() + 1, std::vector<int>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      int& best = distance[i][j];
      if (i == 0 || j == 0) {
        best = static_cast<int>(i + j);
        continue;
      }
      best = std::min({distance[i - 1][j] + 1, distance[i][j - 1] + 1,
                       distance[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        best = std::min(best, distance[i - 2][j - 2] + 1);
      }
    }
  }
  return distance.back().back();
}

std::string nearest_name(std::string_view typed, std::span<const std::string> candidates) {
  constexpr std::size_t longest_name = 200;
  const std::string name = lowercase(typed.substr(0, longest_name));
  const auto last_part = [](std::string_view key) { return key.substr(key.rfind('.') + 1); };
  const auto nearest = std::ranges::min_element(candidates, {}, [&](const std::string& candidate) {
    const int whole = edit_distance(name, candidate);
    const int moved = 3 + 2 * edit_distance(last_part(name), last_part(candidate));
    if (last_part(name) != last_part(candidate) &&
        abbreviates(last_part(name), last_part(candidate))) {
      const bool is_in_section = candidate.starts_with(name.substr(0, name.rfind('.') + 1));
      return std::pair(std::min(whole, is_in_section ? 2 : 4), whole);
    }
    return std::pair(std::min(whole, moved), whole);
  });
  return nearest == candidates.end() ? std::string() : *nearest;
}

}  // namespace emp
