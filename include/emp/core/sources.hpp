#pragma once

/// Source text that the build embeds, so that an export holds the very code that was trained with.

#include <cstdint>
#include <string_view>
#include <vector>

namespace emp {

enum class SourceGroup : std::uint8_t { runtime, games };

bool register_source(SourceGroup group, std::string_view text) noexcept;

/// In the order of registration.
std::vector<std::string_view>& embedded_sources(SourceGroup group);

}  // namespace emp
