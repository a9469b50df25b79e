#include "core/pasted_text.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace emp {

std::string as_typed(std::string_view pasted) {
  using Replacement = std::pair<std::string_view, char>;
  constexpr std::array lookalikes{Replacement{"\u00A0", ' '}, Replacement{"\u202F", ' '},
                                  Replacement{"\u2212", '-'}};
  if (constexpr std::string_view mark = "\uFEFF"; pasted.starts_with(mark))
    pasted.remove_prefix(mark.size());

  std::string text;
  text.reserve(pasted.size());
  while (!pasted.empty()) {
    if ((text.empty() || text.back() == '\n') && pasted.starts_with("```")) {
      pasted.remove_prefix(std::min(pasted.find_first_of("\r\n"), pasted.size()));
      continue;
    }
    const auto* const found = std::ranges::find_if(
        lookalikes, [&](const Replacement& item) { return pasted.starts_with(item.first); });
    text += found == lookalikes.end() ? pasted.front() : found->second;
    pasted.remove_prefix(found == lookalikes.end() ? 1 : found->first.size());
  }
  if (!text.contains('\n')) std::ranges::replace(text, '\r', '\n');
  return text;
}

}  // namespace emp
