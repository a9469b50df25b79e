#include "emp/run/output_folder.hpp"

#include <cerrno>
#include <cstdio>
#include <regex>
#include <span>
#include <system_error>

#include <c10/util/ScopeExit.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/file.h>
#include <unistd.h>

#include "emp/config/config.hpp"
#include "emp/core/errors.hpp"
#include "emp/core/files.hpp"

namespace emp {
namespace {

namespace fs = std::filesystem;

/// Creating the first file exclusively is what decides between commands that race for a folder.
bool try_claim(const fs::path& folder, const std::string& file) {
  std::error_code error;
  if (fs::exists(folder, error) &&
      !(fs::is_directory(folder, error) && fs::is_empty(folder, error)))
    return false;
  fs::create_directories(folder, error);
  if (!error) {
    if (std::FILE* claim = std::fopen((folder / file).c_str(), "wx"))
      return std::fclose(claim) == 0;
    if (errno == EEXIST) return false;
    error.assign(errno, std::generic_category());
  }
  throw InputError(fmt::format("cannot write to {}: {}", folder.string(), error.message()));
}

}  // namespace

fs::path claim_output_folder(const fs::path& chosen, const fs::path& fallback,
                             const std::string& content, const std::string& file) {
  fs::path folder = chosen.empty() ? fallback : chosen;
  for (int number = 2; !try_claim(folder, file); ++number) {
    if (!chosen.empty()) {
      throw InputError(
          fmt::format("{} already exists, and results are never overwritten. Choose another --out, "
                      "or --resume it",
                      chosen.string()));
    }
    folder = fmt::format("{}-{}", fallback.string(), number);
  }
  write_file(folder / file, content);
  return folder;
}

TrainingFolder::TrainingFolder(const fs::path& chosen, const fs::path& fallback,
                               const std::string& resume, const std::string& config_yaml) {
  if (resume.empty()) {
    path_ = claim_output_folder(chosen, fallback, config_yaml);
  } else if (resume == "auto") {
    path_ = chosen.empty() ? fallback : chosen;
    try_claim(path_, "config.yaml");
  } else if (chosen.empty()) {
    path_ = resume;
  } else {
    throw InputError("a resumed run stays in its folder, so --resume RUN takes no --out");
  }
  const fs::path config = path_ / "config.yaml";
  if (!fs::exists(config))
    throw InputError(path_.string() + " is not a run's folder: it has no config.yaml");

  // Some network file systems have no locks, and only a refusal counts.
  lock_ = open(path_.c_str(), O_RDONLY | O_CLOEXEC);
  auto unlock = c10::make_scope_exit([&] { close(lock_); });
  if (flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    throw InputError(path_.string() + " is being trained by another process");

  if (fs::is_empty(config)) write_file(config, config_yaml);  // It is claimed, and no more.
  const std::vector<std::string> changes = Config::read(config).differences(
      Config::parse(config_yaml, "config"), /*counts_new_keys=*/false);
  if (!changes.empty()) {
    throw InputError(fmt::format(
        "{} is a run with other settings ({}), so it cannot be resumed with these", path_.string(),
        fmt::join(std::span(changes).first(std::min<std::size_t>(changes.size(), 5)), ", ")));
  }
  unlock.release();
}

TrainingFolder::~TrainingFolder() { close(lock_); }

void TrainingFolder::tidy() const {
  static const std::regex half_written(R"(.*\.[0-9a-f]{8}\.part)");
  std::error_code ignored;
  for (const fs::path& file : fs::directory_iterator(path_)) {
    if (file == checkpoint() || std::regex_match(file.filename().string(), half_written))
      fs::remove(file, ignored);
  }
}

}  // namespace emp
