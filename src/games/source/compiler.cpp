#include "games/source/compiler.hpp"

#include <random>
#include <regex>
#include <sstream>

#include <c10/util/ScopeExit.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/files.hpp"
#include "core/progress.hpp"
#include "emp/core/errors.hpp"
#include "games/source/toolchain.hpp"

namespace emp {
namespace {

namespace fs = std::filesystem;
using Command = std::vector<std::string>;

Command operator+(Command command, const Command& more) {
  command.insert(command.end(), more.begin(), more.end());
  return command;
}

/// A new name in the cache, whose file goes with this object.
struct Draft {
  explicit Draft(std::string_view suffix)
      : path(cache_folder() / "games" /
             fmt::format("{:08x}.part{}", std::random_device()(), suffix)) {
    fs::create_directories(path.parent_path());
  }
  ~Draft() { std::remove(path.c_str()); }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  fs::path path;
};

/// The compiler's errors, with the first that is about the user's own file before them.
std::string explain(const fs::path& source, const std::string& output) {
  constexpr std::size_t most_bytes = 4000;
  std::istringstream lines(output);
  std::string own;
  std::string error;
  for (std::string line; error.empty() && std::getline(lines, line);) {
    const bool is_error = line.contains("error");
    if (line.starts_with(source.string() + ":") &&
        (is_error || (own.empty() && line.contains("required from"))))
      own = line + "\n";
    if (is_error) error = line + "\n";
  }
  return fmt::format("{} does not compile:\n{}{}\nThe compiler's output begins:\n{}",
                     source.filename().string(), own, own == error ? "" : error,
                     output.substr(0, most_bytes));
}

/// Without a shell, so that a path may hold any character.
void run_compiler(Command command, const fs::path& source) {
  const Draft log(".log");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  const auto clean_up = c10::make_scope_exit([&] { posix_spawn_file_actions_destroy(&actions); });
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log.path.c_str(), O_WRONLY | O_CREAT,
                                   0600);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  std::vector<char*> arguments;
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  pid_t child = 0;
  if (const int error =
          posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ)) {
    throw InputError(fmt::format(
        "game.source needs a compiler, and {} cannot be run: {}. Set EMP_CXX to g++ 16 or later",
        command[0], std::generic_category().message(error)));
  }
  int status = -1;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  if (status != 0) throw InputError(explain(source, read_file(log.path, 256)));
}

std::string host_compiler() {
  const char* chosen = std::getenv("EMP_CXX");
  return chosen != nullptr ? chosen : toolchain::compiler;
}

Command common_flags() {
  Command flags{"-O3", "-DNDEBUG",
                "-I" + (data_folder().parent_path().parent_path() / "include").string()};
  for (const char* folder : toolchain::include_folders) flags = flags + Command{"-isystem", folder};
  return flags;
}

/// Dual numbers gain from this processor's widest vectors. Without contraction into multiply-adds,
/// the results are the same on every processor.
Command host_command() {
  return Command{host_compiler(),
                 "-std=c++23",
                 "-march=native",
                 "-ffp-contract=off",
                 "-shared",
                 "-fPIC",
                 "-fno-gnu-unique",
                 "-fno-math-errno",
                 "-fno-trapping-math",
                 "-fno-signed-zeros",
                 "-w"} +
         common_flags();
}

/// The text has the macros too, which name the processor's instruction sets.
std::string key_of(const fs::path& source) {
  const Draft text(".ii");
  run_compiler(host_command() + Command{"-E", "-P", "-dD", source, "-o", text.path}, source);
  return fmt::format("{}-{:016x}",
                     std::regex_replace(source.stem().string(), std::regex("\\W"), "_"),
                     std::hash<std::string>()(host_compiler() + read_file(text.path, 256)));
}

/// `command` gives the compiler's arguments for a key, up to its output. The key also names the
/// file's kernels, which are matched by it between the two compilers.
fs::path cached(const fs::path& source, std::string_view suffix,
                const std::function<Command(const std::string&)>& command) {
  for (std::string key = key_of(source);;) {
    fs::path library = cache_folder() / "games" / fmt::format("{}{}", key, suffix);
    if (fs::exists(library)) return library;
    inform("compiling {}", source.string());
    const Draft draft(suffix);
    run_compiler(command(key) + Command{"-o", draft.path}, source);
    // The file may have been saved again meanwhile.
    if (const std::string now = key_of(source); std::exchange(key, now) == now) {
      fs::rename(draft.path, library);
      return library;
    }
  }
}

}  // namespace

fs::path compiled(const fs::path& source) {
  return cached(source, ".so", [&](const std::string& key) {
    // The optimiser's work is shared between the cores.
    return host_command() +
           Command{"-flto=auto", fmt::format("-DEMP_KERNEL_FILE=\"{}\"", key), source};
  });
}

std::optional<fs::path> compiled_for_gpu(const fs::path& source) {
  if (toolchain::nvcc.empty()) return std::nullopt;
  const Draft copy(".cu");
  const Command nvcc(toolchain::nvcc.begin(), toolchain::nvcc.end());
  return cached(
      source, fmt::format(".{:016x}.so", std::hash<std::string>()(fmt::format("{}", nvcc))),
      [&](const std::string& key) {
        std::string text = read_file(data_folder() / "DeviceCode.cu.in", 1);
        for (const auto& [name, value] : {std::pair<std::string, std::string>{"@kernel_file@", key},
                                          {"@has_games@", "1"},
                                          {"@source@", source}})
          text.replace(text.find(name), name.size(), value);
        write_file(copy.path, text);
        return nvcc + common_flags() +
               Command{
                   "-std=c++20",          "-shared",
                   "-cudart=shared",      "-Xcompiler=-fPIC,-fvisibility=hidden,-fno-gnu-unique",
                   "-Xlinker=-Bsymbolic", copy.path};
      });
}

}  // namespace emp
