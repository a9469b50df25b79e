#pragma once

#include <filesystem>
#include <string>

namespace emp {

/// Creates a folder for one command's results, and writes its first file there.
///
/// Nothing is ever overwritten, even by commands that start together. A `chosen` folder must be new
/// or empty. Without one, the folder is the first that is free of `fallback`, `fallback-2`, ...
std::filesystem::path claim_output_folder(const std::filesystem::path& chosen,
                                          const std::filesystem::path& fallback,
                                          const std::string& content,
                                          const std::string& file = "config.yaml");

/// The folder of a training run. It is locked while this object lives.
class TrainingFolder {
 public:
  /// `resume` is empty for a new folder, a run's folder, or `auto`: `chosen` or else `fallback`,
  /// which is started if it is new. Throws InputError for a run that has other settings than
  /// `config_yaml`, that another process is training, or whose model would be replaced. `app` is
  /// the one that can resume it.
  TrainingFolder(const std::filesystem::path& chosen, const std::filesystem::path& fallback,
                 const std::string& resume, const std::string& config_yaml,
                 std::string app = "emp_train");
  ~TrainingFolder();
  TrainingFolder(const TrainingFolder&) = delete;
  TrainingFolder& operator=(const TrainingFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path checkpoint() const { return path_ / "checkpoint.pt"; }
  std::filesystem::path model() const { return path_ / "model.pt"; }
  /// The command that continues the run.
  std::string resume_command() const { return app_ + " --resume " + path_.string(); }
  /// `metrics.json` is the last file that a run writes.
  bool is_finished() const { return std::filesystem::exists(path_ / "metrics.json"); }
  /// Removes what only an unfinished run needs.
  void tidy() const;

 private:
  std::filesystem::path path_;
  std::string app_;
  int lock_ = -1;
};

}  // namespace emp
