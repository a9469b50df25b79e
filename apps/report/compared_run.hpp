#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "emp/core/json.hpp"
#include "learners/training_log.hpp"

namespace emp {

/// What a comparison reads from an output folder.
struct ComparedRun {
  /// Throws InputError if the folder holds no finished run.
  explicit ComparedRun(const std::filesystem::path& path);

  std::optional<std::string> fact(const std::string& key) const;
  /// NaN if it has none of that name.
  double figure(const std::string& name) const;

  std::filesystem::path folder;
  /// Every setting by its dotted key, and what else decided the results, such as `opponent`.
  std::map<std::string, std::string> facts;
  NamedNumbers figures;    ///< Every number in the metrics, by its dotted name.
  std::size_t starts = 0;  ///< A hash of the starts that were scored, where the folder has them.
  std::string status;      ///< The verdict's. It is empty in a folder from before there were any.
  std::string reasons;
};

}  // namespace emp
