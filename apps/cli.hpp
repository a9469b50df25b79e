#pragma once

#include <functional>
#include <string>

#include <CLI/CLI.hpp>

#include "commands/commands.hpp"

namespace emp {

/// The command line that all apps share.
class CommandLine {
 public:
  /// With `--threads`, `--device`, `--quiet`, `--help` and `--version`.
  CommandLine(const std::string& name, const std::string& description);

  CLI::Option* add_config();
  void add_run();
  void add_out();
  void add_settings();
  /// `--config`, `--method`, `--profile` and `--resume`.
  void add_training(const std::string& methods);
  void add_starts(const std::string& otherwise = "the test starts");
  /// An option that stands for `--set key=VALUE`.
  void add_setting(const std::string& flag, const std::string& key, const std::string& type,
                   const std::string& description);
  /// `--tuning`, which stands for `--set evaluation.tuning=true`.
  void add_tuning();
  /// `--out`, `--set` and `--seed`.
  void add_run_options();

  /// Parses the arguments, prints what `command` returns, and gives the exit status: 2 for bad
  /// input, 1 for a failed run, and 128 plus the signal's number for an interrupted one.
  int run(int argc, char** argv,
          const std::function<CommandResult(const CommandOptions&)>& command);

  CLI::App app;
  CommandOptions options;

 private:
  bool is_quiet_ = false;
};

}  // namespace emp
