#include "core/files.hpp"

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <random>
#include <set>
#include <system_error>
#include <vector>

#include <c10/util/ScopeExit.h>
#include <dlfcn.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <link.h>
#include <sys/auxv.h>
#include <torch/version.h>
#include <unistd.h>

#include "emp/core/errors.hpp"

/// `dlsym` finds this through exactly those libraries that use this one.
extern "C" const char emp_library_mark = 0;

namespace emp {

namespace fs = std::filesystem;

std::string read_file(const fs::path& path, std::uintmax_t max_mebibytes) {
  std::ifstream file(path, std::ios::binary);
  std::string content;
  std::string block(std::size_t{1} << 16U, '\0');
  // Read in blocks, because a pipe has no size to ask for.
  while (file.read(block.data(), std::ssize(block)) || file.gcount() > 0) {
    content.append(block, 0, file.gcount());
    if (content.size() > max_mebibytes << 20U) {
      throw InputError(
          fmt::format("{} is larger than the limit of {} MiB", path.string(), max_mebibytes));
    }
  }
  if (!file.eof()) {
    throw InputError(
        fmt::format("cannot read {}: {}", path.string(), std::generic_category().message(errno)));
  }
  return content;
}

void write_file(const fs::path& path, const std::function<void(const Sink&)>& produce) {
  const fs::path partial = fmt::format("{}.{:08x}.part", path.string(), std::random_device()());
  const auto check = [&](bool has_worked) {
    if (!has_worked)
      throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
  };
  std::FILE* file = std::fopen(partial.c_str(), "wb");
  check(file != nullptr);
  const auto clean_up = c10::make_scope_exit([&] {
    std::fclose(file);
    std::remove(partial.c_str());
  });
  produce([&](std::string_view piece) {
    check(std::fwrite(piece.data(), 1, piece.size(), file) == piece.size());
  });
  // Without the sync, a power cut could leave the new name on an empty file.
  check(std::fflush(file) == 0 && fsync(fileno(file)) == 0);
  fs::rename(partial, path);
}

void write_file(const fs::path& path, std::string_view content) {
  write_file(path, [&](const Sink& sink) { sink(content); });
}

namespace {

std::size_t hash_of_file(const fs::path& path) {
  return std::hash<std::string>()(read_file(path, 4096));
}

}  // namespace

std::size_t hash_of_binary(const void* address) {
  Dl_info module{};
  Dl_info program{};
  dladdr(address, &module);
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  dladdr(reinterpret_cast<const void*>(getauxval(AT_ENTRY)), &program);
  // The program's own entry holds argv[0], which need not be a path.
  const char* path = module.dli_fbase == program.dli_fbase ? "/proc/self/exe" : module.dli_fname;
  return hash_of_file(path);
}

std::size_t hash_of_code() {
  std::vector<std::string> loaded;
  dl_iterate_phdr(
      [](dl_phdr_info* module, std::size_t /*size*/, void* names) {
        static_cast<std::vector<std::string>*>(names)->emplace_back(module->dlpi_name);
        return 0;
      },
      &loaded);
  // The system's libraries are left out, since they differ between the nodes of a cluster.
  std::set<std::size_t> hashes{hash_of_file("/proc/self/exe")};
  for (const std::string& path : loaded) {
    void* library = path.empty() ? nullptr : dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (library == nullptr) continue;
    const bool is_ours = dlsym(library, "emp_library_mark") != nullptr;
    dlclose(library);
    if (is_ours) hashes.insert(hash_of_file(path));
  }
  return std::hash<std::string>()(fmt::format("{} {}", TORCH_VERSION, fmt::join(hashes, " ")));
}

fs::path data_folder() {
  // From the library and not the program, which may be a user's own and lie anywhere.
  Dl_info library{};
  dladdr(reinterpret_cast<const void*>(&data_folder), &library);
  return fs::weakly_canonical(fs::path(library.dli_fname).parent_path() / "../share/emp");
}

fs::path cache_folder() {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return fs::path(value != nullptr ? value : "");
  };
  if (fs::path chosen = variable("EMP_CACHE_DIR"); !chosen.empty()) return chosen;
  const fs::path shared = variable("XDG_CACHE_HOME");
  return (shared.empty() ? variable("HOME") / ".cache" : shared) / "emp";
}

}  // namespace emp
