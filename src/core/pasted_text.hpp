#pragma once

#include <string>
#include <string_view>

namespace emp {

/// The text without what editors, web pages and chats add to it: a byte-order mark, a code fence,
/// no-break spaces, typographic minus signs and old Mac line ends. Every line keeps its number.
std::string as_typed(std::string_view pasted);

}  // namespace emp
