#include "emp/run/output_folder.hpp"

#include <cerrno>
#include <cstdio>
#include <system_error>

#include <fmt/format.h>

#include "emp/core/errors.hpp"
#include "emp/core/files.hpp"

namespace emp {
namespace {

namespace fs = std::filesystem;

/// Creating `config.yaml` exclusively is what decides between commands that race for a folder.
bool try_claim(const fs::path& folder) {
  std::error_code error;
  if (fs::exists(folder, error) &&
      !(fs::is_directory(folder, error) && fs::is_empty(folder, error)))
    return false;
  fs::create_directories(folder, error);
  if (!error) {
    if (std::FILE* claim = std::fopen((folder / "config.yaml").c_str(), "wx"))
      return std::fclose(claim) == 0;
    if (errno == EEXIST) return false;
    error.assign(errno, std::generic_category());
  }
  throw InputError(fmt::format("cannot write to {}: {}", folder.string(), error.message()));
}

}  // namespace

fs::path claim_output_folder(const fs::path& chosen, const fs::path& fallback,
                             const std::string& config_yaml) {
  fs::path folder = chosen.empty() ? fallback : chosen;
  for (int number = 2; !try_claim(folder); ++number) {
    if (!chosen.empty()) {
      throw InputError(
          fmt::format("{} already exists, and results are never overwritten. Choose another --out",
                      chosen.string()));
    }
    folder = fmt::format("{}-{}", fallback.string(), number);
  }
  write_file(folder / "config.yaml", config_yaml);
  return folder;
}

}  // namespace emp
