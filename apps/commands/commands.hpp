#pragma once

/// What the apps do once their arguments are parsed. Each command checks all of its input before it
/// starts work, writes an output folder, and returns what it has to say.

#include <filesystem>
#include <string>
#include <vector>

namespace emp {

struct CommandOptions {
  std::filesystem::path config;  ///< A file, or the name of a shipped config.
  std::filesystem::path run;     ///< For `evaluate_run` and `export_run`.
  std::filesystem::path out;
  std::filesystem::path starts;
  std::vector<std::string> settings;  ///< Each `section.key=value`.
  /// Options that stand for settings, each with its assignment.
  std::vector<std::pair<std::string, std::string>> flags;
  std::string resume;          ///< A run's folder, or `auto`.
  std::filesystem::path from;  ///< A finished run whose weights a training begins with.
  std::string opponent = "self";
  int seat = 0;  ///< From 1, or 0 for the default.
  std::filesystem::path filter;
  std::filesystem::path motion;  ///< For `infer_parameters`, with the last time that counts.
  double until = 1e300;
  std::filesystem::path certificate;        ///< For `export_run`: an evaluation's folder.
  bool is_library = false;                  ///< For `export_run`: compile it for Python.
  std::string solver;                       ///< Empty for the ground truth's.
  std::string name = "controller";          ///< For `export_run`.
  bool force = false;                       ///< For `export_run`: take a failed run too.
  std::vector<std::filesystem::path> runs;  ///< For `compare_runs`, with the keys to group them by.
  std::vector<std::string> by;
  std::string device = "auto";
  int threads = 0;  ///< 0 leaves the choice to LibTorch.
};

inline constexpr int failed_run = 1;
inline constexpr int bad_input = 2;

struct CommandResult {
  std::string text;
  int status = 0;
};

CommandResult train_run(const CommandOptions& options);
CommandResult evaluate_run(const CommandOptions& options);
CommandResult export_run(const CommandOptions& options);
CommandResult infer_parameters(const CommandOptions& options);
CommandResult solve_game(const CommandOptions& options);
CommandResult check_config(const CommandOptions& options);
CommandResult print_config(const CommandOptions& options);
CommandResult list_settings(const CommandOptions& options);
CommandResult compare_runs(const CommandOptions& options);
CommandResult train_zero_sum(const CommandOptions& options);

}  // namespace emp
