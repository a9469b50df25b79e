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
  std::vector<std::pair<std::string, std::string>>
      flags;  ///< Options that stand for settings, each with its assignment.
  std::string opponent = "self";
  std::string name = "controller";  ///< For `export_run`.
  std::string device = "auto";
  int threads = 0;  ///< 0 leaves the choice to LibTorch.
};

std::string train_run(const CommandOptions& options);
std::string evaluate_run(const CommandOptions& options);
std::string export_run(const CommandOptions& options);
std::string solve_game(const CommandOptions& options);

}  // namespace emp
