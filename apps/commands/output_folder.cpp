#include "commands/output_folder.hpp"

#include <algorithm>
#include <cerrno>
#include <random>
#include <regex>
#include <span>
#include <system_error>
#include <utility>

#include <c10/util/ScopeExit.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/file.h>
#include <unistd.h>

#include "core/files.hpp"
#include "emp/config/config.hpp"
#include "emp/core/errors.hpp"

namespace emp {
namespace {

namespace fs = std::filesystem;

/// What a kill leaves of a file that `write_file` was writing.
bool is_half_written(const fs::path& file) {
  static const std::regex pattern(R"(.*\.[0-9a-f]{8}\.part)");
  return std::regex_match(file.filename().string(), pattern);
}

bool is_free(const fs::path& folder) {
  std::error_code error;
  return !fs::exists(folder, error) ||
         (fs::is_directory(folder, error) &&
          std::all_of(fs::directory_iterator(folder, error), {}, is_half_written));
}

/// The first file appears whole or not at all, and linking it decides between commands that race
/// for the folder.
bool try_claim(const fs::path& folder, const std::string& file, const std::string& content) {
  if (!is_free(folder)) return false;
  const fs::path draft = folder / fmt::format("{}.{:08x}.part", file, std::random_device()());
  std::error_code error;
  const auto clean_up = c10::make_scope_exit([&] { fs::remove(draft, error); });
  try {
    fs::create_directories(folder);
    write_file(draft, content);
    fs::create_hard_link(draft, folder / file, error);
    if (!error) return true;
    fs::copy_file(draft, folder / file);  // Some file systems have no links. This is exclusive too.
    return true;
  } catch (const std::system_error& failure) {
    if (failure.code() == std::errc::file_exists) return false;
    throw InputError(
        fmt::format("cannot write to {}: {}", folder.string(), failure.code().message()));
  }
}

std::string folder_is_taken(const fs::path& folder) {
  return folder.string() +
         " already exists, and results are never overwritten. Choose another --out, or remove it";
}

}  // namespace

fs::path claim_output_folder(const fs::path& chosen, const fs::path& fallback,
                             const std::string& content, const std::string& file) {
  fs::path folder = chosen.empty() ? fallback : chosen;
  for (int number = 2; !try_claim(folder, file, content); ++number) {
    if (!chosen.empty()) throw InputError(folder_is_taken(chosen));
    folder = fmt::format("{}-{}", fallback.string(), number);
  }
  return folder;
}

TrainingFolder::TrainingFolder(const fs::path& chosen, const fs::path& fallback,
                               const std::string& resume, const std::string& config_yaml,
                               std::string app)
    : path_(chosen.empty() ? fallback : chosen), app_(std::move(app)) {
  if (resume.empty()) {
    if (std::error_code ignored; !chosen.empty() && fs::exists(checkpoint(), ignored))
      throw InputError(folder_is_taken(chosen) + ". To continue its run, use " + resume_command());
    path_ = claim_output_folder(chosen, fallback, config_yaml);
  } else if (resume == "auto") {
    try_claim(path_, "config.yaml", config_yaml);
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

  if (fs::is_empty(config)) write_file(config, config_yaml);  // Claimed where there are no links.
  const std::vector<std::string> changes = Config::read(config).differences(
      Config::parse(config_yaml, "config"), /*counts_new_keys=*/false);
  if (!changes.empty()) {
    throw InputError(fmt::format(
        "{} is a run with other settings ({}), so it cannot be resumed with these", path_.string(),
        fmt::join(std::span(changes).first(std::min<std::size_t>(changes.size(), 5)), ", ")));
  }
  if (!is_finished() && fs::exists(model()) && !fs::exists(checkpoint())) {
    throw InputError(fmt::format(
        "{} has a model.pt but no checkpoint.pt, so training would start from step 0 and replace "
        "that model. Train into another --out, or remove model.pt first",
        path_.string()));
  }
  unlock.release();
}

TrainingFolder::~TrainingFolder() { close(lock_); }

void TrainingFolder::tidy() const {
  std::error_code ignored;
  for (const fs::path& file : fs::directory_iterator(path_)) {
    if (file == checkpoint() || is_half_written(file)) fs::remove(file, ignored);
  }
}

}  // namespace emp
