#include "emp/core/files.hpp"

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <random>
#include <system_error>

#include <fmt/format.h>

#include "emp/core/errors.hpp"

namespace emp {

namespace fs = std::filesystem;

std::string read_file(const fs::path& path, std::uintmax_t max_mebibytes) {
  std::ifstream file(path, std::ios::binary);
  std::string content;
  std::string block(std::size_t{1} << 16U, '\0');
  // Read in blocks, because a pipe has no size to ask for.
  while (file.read(block.data(), std::ssize(block)) || file.gcount() > 0) {
    content.append(block, 0, file.gcount());
    if (content.size() > max_mebibytes << 20U) {
      throw InputError(
          fmt::format("{} is larger than the limit of {} MiB", path.string(), max_mebibytes));
    }
  }
  if (!file.eof()) {
    throw InputError(
        fmt::format("cannot read {}: {}", path.string(), std::generic_category().message(errno)));
  }
  return content;
}

void write_file(const fs::path& path, std::string_view content) {
  const fs::path partial = fmt::format("{}.{:08x}.part", path.string(), std::random_device()());
  std::ofstream file(partial, std::ios::binary);
  file << content;
  file.close();
  if (!file) {
    const int cause = errno;
    std::error_code ignored;
    fs::remove(partial, ignored);
    throw std::system_error(cause, std::generic_category(), "cannot write " + path.string());
  }
  fs::rename(partial, path);
}

fs::path cache_folder() {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return fs::path(value != nullptr ? value : "");
  };
  if (fs::path chosen = variable("EMP_CACHE_DIR"); !chosen.empty()) return chosen;
  const fs::path shared = variable("XDG_CACHE_HOME");
  return (shared.empty() ? variable("HOME") / ".cache" : shared) / "emp";
}

}  // namespace emp
