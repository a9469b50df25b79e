#include "cli.hpp"

#include <iostream>

#include <c10/util/Exception.h>
#include <malloc.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include "emp/core/errors.hpp"

namespace emp {
namespace {

constexpr int failed_run = 1;
constexpr int bad_input = 2;

/// By default glibc hands a step's tensors back to the system, and the next step then spends a
/// fifth of its time in page faults.
void keep_freed_memory() {
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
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

void CommandLine::add_config() {
  app.add_option("--config", options.config, "A YAML file, or the name of a shipped config")
      ->required()
      ->type_name("FILE");
}

void CommandLine::add_starts() {
  app.add_option("--starts", options.starts,
                 "A CSV file with a column for each state [the test starts]")
      ->type_name("FILE");
}

void CommandLine::add_run_options() {
  app.add_option("--out", options.out, "A new or empty folder for the results")
      ->type_name("FOLDER");
  app.add_option("--set", options.settings, "Change a setting; may be repeated")
      ->type_name("SECTION.KEY=VALUE")
      ->allow_extra_args(false);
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

int CommandLine::run(int argc, char** argv,
                     const std::function<std::string(const CommandOptions&)>& command) {
  const auto fail = [&](std::string_view why, int status) {
    std::cerr << app.get_name() << ": error: " << why << '\n';
    return status;
  };
  try {
    app.parse(argc, argv);
    keep_freed_memory();
    spdlog::set_default_logger(spdlog::stderr_color_mt(app.get_name()));
    spdlog::set_pattern("%^%l%$: %v");
    spdlog::set_level(is_quiet_ ? spdlog::level::warn : spdlog::level::info);
    std::cout << command(options);
    return 0;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : bad_input;
  } catch (const InputError& error) {
    return fail(error.what(), bad_input);
  } catch (const c10::Error& error) {
    return fail(error.what_without_backtrace(), failed_run);
  } catch (const std::exception& error) {
    return fail(error.what(), failed_run);
  }
}

}  // namespace emp
