#include "games/source/loader.hpp"

#include <mutex>
#include <regex>
#include <set>
#include <sstream>

#include <c10/util/ScopeExit.h>
#include <dlfcn.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/files.hpp"
#include "core/registry.hpp"
#include "emp/core/errors.hpp"
#include "emp/core/sources.hpp"
#include "games/source/compiler.hpp"

namespace emp {
namespace {

struct LoadedSource {
  std::string text;
  Registrations registrations;
};

std::mutex loading;
std::map<std::filesystem::path, LoadedSource> loaded_sources;  ///< By their libraries.
std::vector<std::filesystem::path> latest_games;

/// The file's text, with the headers beside it in the place of their `#include`, for an export.
std::string with_own_headers(const std::filesystem::path& file,
                             std::set<std::filesystem::path>& seen) {
  static const std::regex include(R"re(\s*#\s*include\s*"([^"]+)".*)re");
  std::string text;
  if (!seen.insert(weakly_canonical(file)).second) return text;
  std::istringstream lines(read_file(file, 16));
  for (std::string line; std::getline(lines, line);) {
    std::smatch match;
    const bool is_own =
        std::regex_search(line, match, include, std::regex_constants::match_continuous) &&
        exists(file.parent_path() / match.str(1));
    text += is_own ? with_own_headers(file.parent_path() / match.str(1), seen) : line + "\n";
  }
  return text;
}

/// It is never closed, since games and losses outlive any one call.
void open_library(const std::filesystem::path& library, const std::filesystem::path& source) {
  if (dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL) == nullptr)
    throw InputError(fmt::format("{} cannot be loaded: {}", source.string(), dlerror()));
}

const LoadedSource& load(const std::filesystem::path& source) {
  const std::filesystem::path library = compiled(source);
  if (!loaded_sources.contains(library)) {
    std::set<std::filesystem::path> seen;
    LoadedSource fresh{with_own_headers(source, seen)};
    deferred_registrations() = &fresh.registrations;
    const auto stop_deferring = c10::make_scope_exit([] { deferred_registrations() = nullptr; });
    open_library(library, source);
    if (fresh.registrations.empty())
      throw InputError(source.string() +
                       " registers nothing. End it with EMP_REGISTER_GAME(Class, \"name\");");
    loaded_sources[library] = std::move(fresh);
  }
  const LoadedSource& loaded = loaded_sources[library];
  for (const auto& registration : loaded.registrations) registration();
  return loaded;
}

/// Of the file's games, it registers only the wanted one.
constexpr const char* ranged_source = R"(#include "emp/game.hpp"
template <class G, bool IsWanted>
bool register_ranged() {{
  if constexpr (IsWanted)
    emp::detail::register_class<emp::Ranged<emp::Completed<G>, {offsets}>>("{registered}");
  return IsWanted;
}}
#undef EMP_REGISTER_GAME
#define EMP_REGISTER_GAME(Class, name) \
  static const bool has_##Class = ::register_ranged<Class, std::string_view(name) == {game:?}>()
#undef EMP_REGISTER_ZERO_SUM_GAME
#define EMP_REGISTER_ZERO_SUM_GAME(Class, name) static_assert(true)
#undef EMP_REGISTER_LOSS
#define EMP_REGISTER_LOSS(Class, name) static_assert(true)
{text})";

}  // namespace

void load_sources(const Config& config) {
  const Entry* entry = config.find("game.source");
  if (entry == nullptr) return;
  const std::scoped_lock lock(loading);
  latest_games.clear();
  for (const std::string& item : entry->items) {
    const std::filesystem::path source = shipped_games() / item;  // Unless `item` is absolute.
    if (!is_regular_file(source)) {
      throw InputError(fmt::format(
          "{}: 'game.source' names {}, which is no file. If it has moved, give its path there",
          entry->origin, source.string()));
    }
    const LoadedSource& loaded = load(source);
    // An export takes the first text that registers its game.
    std::vector<std::string_view>& texts = embedded_sources(SourceGroup::games);
    std::erase(texts, loaded.text);
    texts.insert(texts.begin(), loaded.text);
    if (loaded.text.contains("_GAME(")) latest_games.push_back(source);
  }
}

std::string_view source_of_game(const std::string& name) {
  const std::regex registration("EMP_REGISTER_GAME\\([^\")]*\"([^\"]*)\"");
  for (const std::string_view text : embedded_sources(SourceGroup::games)) {
    for (std::cregex_iterator match(text.begin(), text.end(), registration), end; match != end;
         ++match) {
      if ((*match)[1] == name) return text;
    }
  }
  throw InputError(
      fmt::format("the source of '{}' is not in this program. Build it with emp_add_games", name));
}

std::string load_ranged_game(const std::string& name, const std::vector<int>& offsets) {
  static std::set<std::string> known;
  const std::scoped_lock lock(loading);
  const std::string_view text = source_of_game(name);
  const std::string list = fmt::format("{}", fmt::join(offsets, ", "));
  const std::size_t key = std::hash<std::string>()(fmt::format("{} {} {}", name, list, text));
  std::string registered = fmt::format("{}{:016x}", ranged_mark, key);
  const std::filesystem::path source =
      cache_folder() / "games" / fmt::format("ranged_{:016x}.cpp", key);
  if (!known.contains(registered)) {
    create_directories(source.parent_path());
    write_file(source, fmt::format(ranged_source, fmt::arg("offsets", list),
                                   fmt::arg("registered", registered), fmt::arg("game", name),
                                   fmt::arg("text", text)));
    load(source);
    known.insert(registered);
  }
  latest_games = {source};
  return registered;
}

void load_device_code() {
  const std::scoped_lock lock(loading);
  for (const std::filesystem::path& source : latest_games) {
    if (const auto library = compiled_for_gpu(source)) open_library(*library, source);
  }
}

}  // namespace emp
