#include "emp/core/sources.hpp"

#include <map>

namespace emp {

std::vector<std::string_view>& embedded_sources(SourceGroup group) {
  static std::map<SourceGroup, std::vector<std::string_view>> sources;
  return sources[group];
}

bool register_source(SourceGroup group, std::string_view text) noexcept {
  embedded_sources(group).push_back(text);
  return true;
}

}  // namespace emp
