#pragma once

#include <filesystem>
#include <string>

namespace emp {

/// Creates a folder for one command's results and writes `config.yaml` there.
///
/// Nothing is ever overwritten, even by commands that start together. A `chosen` folder must be new
/// or empty. Without one, the folder is the first that is free of `fallback`, `fallback-2`, ...
std::filesystem::path claim_output_folder(const std::filesystem::path& chosen,
                                          const std::filesystem::path& fallback,
                                          const std::string& config_yaml);

}  // namespace emp
