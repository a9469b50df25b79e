#include "emp/core/json.hpp"

#include "core/files.hpp"
#include "emp/core/errors.hpp"

namespace emp {

void write_json(const std::filesystem::path& path, const Json& content) {
  write_file(path, content.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
}

Json read_json(const std::filesystem::path& path) {
  constexpr int max_depth = 32;
  // Copying and printing JSON recurse, so deeper values are dropped.
  const auto is_shallow = [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    return depth < max_depth;
  };
  Json content = Json::parse(read_file(path, 16), is_shallow, /*allow_exceptions=*/false);
  if (!content.is_object())
    throw InputError(path.string() + " is damaged, or is not a JSON object");
  return content;
}

}  // namespace emp
