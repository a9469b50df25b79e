#pragma once

#include <filesystem>

#include <nlohmann/json.hpp>

namespace emp {

using Json = nlohmann::ordered_json;

void write_json(const std::filesystem::path& path, const Json& content);

/// Throws InputError if the file does not hold a JSON object.
Json read_json(const std::filesystem::path& path);

}  // namespace emp
