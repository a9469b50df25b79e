#include "cli.hpp"

#include <iostream>

#include <c10/util/Exception.h>
#include <malloc.h>

#include "core/progress.hpp"
#include "emp/core/errors.hpp"
#include "emp/core/parallel.hpp"
#include "process/free_cores.hpp"
#include "process/stop_signals.hpp"
#include "process/terminal.hpp"

namespace emp {
namespace {

/// By default glibc hands a step's tensors back to the system, and the next step then spends a
/// fifth of its time in page faults.
void keep_freed_memory() {
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
}

/// All threads wait for the slowest, so one that shares its core costs more than it does.
int count_free_cores() {
  thread_local FreeCores free_cores;
  return free_cores.count();
}

}  // namespace

CommandLine::CommandLine(const std::string& name, const std::string& description)
    : app(description, name) {
  app.set_version_flag("--version", name + " " EMP_VERSION);
  app.add_option("--threads", options.threads, "CPU threads [one for each core]")
      ->check(CLI::Range(1, 1024));
  app.add_option("--device", options.device, "Where the networks run [auto]")
      ->check(CLI::IsMember({"auto", "cpu", "cuda"}));
  app.add_flag("--quiet", is_quiet_, "Print only results, warnings and errors");
}

CLI::Option* CommandLine::add_config() {
  return app.add_option("--config", options.config, "A YAML file, or the name of a shipped config")
      ->type_name("FILE");
}

void CommandLine::add_training(const std::string& methods) {
  add_config();
  add_setting("--method", "method", "NAME", methods);
  add_setting("--profile", "profile", "NAME", "fast or paper [fast]");
  app.add_option("--resume", options.resume,
                 "Continue that run. 'auto' starts, continues or leaves the one that the other "
                 "options name")
      ->type_name("RUN|auto");
}

void CommandLine::add_starts(const std::string& otherwise) {
  app.add_option("--starts", options.starts,
                 "A CSV file with a column for each state [" + otherwise + "]")
      ->type_name("FILE");
}

void CommandLine::add_out() {
  app.add_option("--out", options.out, "A new or empty folder for the results")
      ->type_name("FOLDER");
}

void CommandLine::add_settings() {
  app.add_option("--set", options.settings, "Change a setting; may be repeated")
      ->type_name("SECTION.KEY=VALUE")
      ->allow_extra_args(false);
}

void CommandLine::add_run_options() {
  add_out();
  add_settings();
  add_setting("--seed", "seed", "INT", "The seed of all random draws but the test starts [0]");
}

void CommandLine::add_run() {
  app.add_option("run", options.run, "A folder that emp_train wrote")
      ->required()
      ->check(CLI::ExistingDirectory);
}

void CommandLine::add_setting(const std::string& flag, const std::string& key,
                              const std::string& type, const std::string& description) {
  const auto assign = [this, flag, key](const std::string& value) {
    options.flags.emplace_back(flag + ", that is", key + "=" + value);
  };
  app.add_option_function<std::string>(flag, assign, description)->type_name(type);
}

void CommandLine::add_tuning() {
  app.add_flag_callback(
      "--tuning",
      [this] { options.flags.emplace_back("--tuning, that is", "evaluation.tuning=true"); },
      "Score on the tuning starts, and not the test starts");
}

int CommandLine::run(int argc, char** argv,
                     const std::function<CommandResult(const CommandOptions&)>& command) {
  const auto fail = [&](std::string_view why, int status) {
    std::cerr << app.get_name() << ": error: " << why << '\n';
    return status;
  };
  const auto once_printed = [&](int status) {
    return std::cout.flush() ? status : fail("cannot write to standard output", failed_run);
  };
  try {
    app.parse(argc, argv);
    keep_freed_memory();
    limit_threads(count_free_cores);
    const Hooks hooks = terminal_hooks(app.get_name(), is_quiet_);
    const ScopedHooks on_the_terminal(hooks);
    const CommandResult outcome = command(options);
    std::cout << outcome.text;
    return once_printed(outcome.status);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? once_printed(0) : bad_input;
  } catch (const Interrupted& error) {
    return fail(error.what(), 128 + error.signal);
  } catch (const InputError& error) {
    return fail(error.what(), bad_input);
  } catch (const c10::Error& error) {
    return fail(error.what_without_backtrace(), failed_run);
  } catch (const std::exception& error) {
    return fail(error.what(), failed_run);
  }
}

}  // namespace emp
