#include "emp/config/config.hpp"

#include <algorithm>
#include <set>
#include <sstream>
#include <utility>

#include <fmt/format.h>
#include <yaml-cpp/emitfromevents.h>
#include <yaml-cpp/yaml.h>

#include "core/files.hpp"
#include "core/pasted_text.hpp"
#include "core/text.hpp"
#include "emp/core/errors.hpp"

namespace emp {
namespace {

constexpr int max_file_mebibytes = 1;
constexpr int max_depth = 8;
constexpr int max_nodes = 20'000;  // Bounds what aliases can expand to.

/// Turns nested YAML into dotted keys.
class Flattener {
 public:
  Flattener(std::string source, bool has_lines)
      : source_(std::move(source)), has_lines_(has_lines) {}

  std::map<std::string, Entry> flatten(const std::string& yaml, const std::string& key) {
    try {
      check_that_it_ends(yaml);
      std::vector<YAML::Node> documents = YAML::LoadAll(yaml);
      std::erase_if(documents, [](const YAML::Node& document) { return document.IsNull(); });
      if (documents.size() > 1) fail(documents[1].Mark(), "a config is one YAML document");
      const YAML::Node root = documents.empty() ? YAML::Node() : documents[0];
      if (key.empty() && documents.empty()) throw InputError(source_ + " is empty");
      if (key.empty() && !root.IsMap()) {
        throw InputError(source_ + ": expected settings of the form 'key: value'");
      }
      add(key, root, root.Mark(), 0);
    } catch (const YAML::Exception& error) {
      fail(error.mark, "not valid YAML: " + error.msg +
                           ". Look for an open bracket or quote, and for tabs or no-break spaces");
    }
    return std::move(entries_);
  }

 private:
  std::string origin(const YAML::Mark& mark) const {
    return has_lines_ ? fmt::format("{}:{}", source_, mark.line + 1) : source_;
  }

  [[noreturn]] void fail(const YAML::Mark& mark, const std::string& why) const {
    throw InputError(origin(mark) + ": " + why);
  }

  /// At a stray comma yaml-cpp finds empty documents without end, until memory runs out.
  void check_that_it_ends(const std::string& yaml) const {
    constexpr int max_documents = 16;
    std::istringstream text(yaml);
    YAML::Parser parser(text);
    for (int documents = 0; documents <= max_documents; ++documents) {
      YAML::Emitter unused;
      YAML::EmitFromEvents handler(unused);
      if (!parser.HandleNextDocument(handler)) return;
    }
    throw InputError(source_ + ": not one YAML document. Look for a comma outside brackets");
  }

  void count_node(const YAML::Mark& mark) {
    if (++nodes_ > max_nodes) fail(mark, fmt::format("more than {} values", max_nodes));
  }

  using Child = std::pair<YAML::Node, YAML::Node>;

  /// The map's keys and values, and then those of its merge key `<<` that it does not set itself.
  std::vector<Child> children_of(const YAML::Node& map, int depth) {
    if (depth > max_depth) fail(map.Mark(), fmt::format("nested more than {} deep", max_depth));
    std::vector<Child> children;
    std::vector<YAML::Node> merged;
    std::set<std::string> names;
    for (const auto& child : map) {
      if (!child.first.IsScalar() || child.first.Scalar().empty())
        fail(child.first.Mark(), "a key must be a name");
      if (child.first.Scalar() != "<<") {
        names.insert(child.first.Scalar());
        children.emplace_back(child.first, child.second);
      } else if (child.second.IsSequence()) {
        for (const YAML::Node& item : child.second) merged.push_back(item);
      } else {
        merged.push_back(child.second);
      }
    }
    for (const YAML::Node& other : merged) {
      count_node(map.Mark());
      if (!other.IsMap())
        fail(map.Mark(), "'<<' takes a section, such as *name, or a list of them");
      for (const Child& child : children_of(other, depth + 1)) {
        count_node(map.Mark());
        if (names.insert(child.first.Scalar()).second) children.push_back(child);
      }
    }
    return children;
  }

  void add(const std::string& key, const YAML::Node& node, const YAML::Mark& mark, int depth) {
    count_node(mark);
    if (depth > max_depth) fail(mark, fmt::format("nested more than {} deep", max_depth));
    if (const auto [first, is_new] = lines_.emplace(key, mark.line + 1); !is_new) {
      fail(mark,
           fmt::format("key '{}' is repeated; it was first set on line {}", key, first->second));
    }
    if (node.IsMap()) {
      for (const auto& [name, value] : children_of(node, depth)) {
        add(key.empty() ? name.Scalar() : fmt::format("{}.{}", key, name.Scalar()), value,
            name.Mark(), depth + 1);
      }
      return;
    }
    Entry entry{.items = {}, .is_list = node.IsSequence(), .origin = origin(mark)};
    if (node.IsScalar()) entry.items.push_back(node.Scalar());
    for (const YAML::Node& item : node) {
      count_node(mark);
      if (!item.IsScalar()) fail(mark, fmt::format("'{}' must be a flat list of values", key));
      entry.items.push_back(item.Scalar());
    }
    entries_[key] = std::move(entry);
  }

  std::string source_;
  bool has_lines_;
  int nodes_ = 0;
  std::map<std::string, int> lines_;
  std::map<std::string, Entry> entries_;
};

}  // namespace

Config Config::parse(const std::string& yaml, const std::string& source) {
  Config config;
  config.source_ = source;
  config.entries_ = Flattener(source, true).flatten(as_typed(yaml), "");
  config.upgrade();
  return config;
}

Config Config::read(const std::filesystem::path& file) {
  Config config = parse(read_file(file, max_file_mebibytes), file.string());
  config.anchor_sources(file.parent_path());
  return config;
}

void Config::set(const std::string& assignment, const std::string& flag) {
  const std::string origin = flag + " " + assignment;
  const std::size_t equals = assignment.find('=');
  if (equals == 0 || equals == std::string::npos) {
    throw InputError(origin + ": expected the form section.key=value");
  }
  const int layer = command_line_layer + overrides_++;
  for (auto& [key, entry] :
       Flattener(origin, false)
           .flatten(assignment.substr(equals + 1), assignment.substr(0, equals))) {
    if (const Entry* earlier = find(key);
        earlier != nullptr && earlier->layer >= command_line_layer) {
      throw InputError(fmt::format("{}: key '{}' is repeated; it was first set by {}", origin, key,
                                   earlier->origin));
    }
    entry.layer = layer;
    entries_[key] = std::move(entry);
    if (key == "game.source") anchor_sources({});
  }
  upgrade();
}

void Config::anchor_sources(const std::filesystem::path& folder) {
  namespace fs = std::filesystem;
  const auto entry = entries_.find("game.source");
  if (entry == entries_.end()) return;
  for (std::string& item : entry->second.items) {
    // A shipped file keeps its bare name, so that its runs open in any installation.
    const fs::path beside = fs::absolute(folder / item).lexically_normal();
    const fs::path shipped = shipped_games() / fs::path(item).filename();
    std::error_code either_is_missing;
    const bool is_shipped = fs::exists(beside) ? fs::equivalent(beside, shipped, either_is_missing)
                                               : shipped.filename() == item && fs::exists(shipped);
    item = is_shipped ? shipped.filename() : beside;
  }
}

std::map<std::string, std::string> Config::choices(const std::string& group) const {
  std::map<std::string, std::string> names;
  for (const auto& [key, entry] : entries_) {
    if (!key.starts_with(group + ".")) continue;
    const std::string rest = key.substr(group.size() + 1);
    names.emplace(rest.substr(0, rest.find('.')), entry.origin);
  }
  return names;
}

Config Config::with_choice(const std::string& group, const std::string& name) const {
  Config result = *this;
  std::erase_if(result.entries_, [&](const auto& item) {
    return item.first.starts_with(group + ".") ||
           (item.first == group && item.second.items.empty());
  });
  const std::string prefix = fmt::format("{}.{}.", group, name);
  for (const auto& [key, entry] : entries_) {
    if (!key.starts_with(prefix)) continue;
    Entry& target = result.entries_[key.substr(prefix.size())];
    const int layer = entry.layer < command_line_layer ? entry.layer + 1 : entry.layer;
    if (target.layer > layer) continue;
    target = entry;
    target.layer = layer;
  }
  return result;
}

Config Config::only(const std::vector<std::string>& sections) const {
  Config result = *this;
  std::erase_if(result.entries_, [&](const auto& item) {
    return !std::ranges::contains(sections, item.first.substr(0, item.first.find('.')));
  });
  return result;
}

std::vector<std::string> Config::differences(const Config& other, bool counts_new_keys) const {
  std::vector<std::string> keys;
  for (const auto& [key, entry] : entries_) {
    if (const Entry* theirs = other.find(key); theirs == nullptr || theirs->items != entry.items)
      keys.push_back(key);
  }
  for (const auto& [key, entry] : other.entries_) {
    if (counts_new_keys && find(key) == nullptr) keys.push_back(key);
  }
  return keys;
}

const Entry* Config::find(const std::string& key) const {
  const auto found = entries_.find(key);
  return found == entries_.end() ? nullptr : &found->second;
}

Config load_config(const std::filesystem::path& name, const std::vector<std::string>& settings) {
  Config config = Config::read(find_config(name));
  for (const std::string& setting : settings) config.set(setting, "the setting");
  return config;
}

std::filesystem::path find_config(const std::filesystem::path& name) {
  namespace fs = std::filesystem;
  if (fs::exists(name) && !fs::is_directory(name)) return name;
  std::vector<std::string> names;
  for (const fs::path& shipped : {data_folder() / "configs", shipped_games()}) {
    std::error_code no_such_folder;
    for (const fs::path& file : fs::directory_iterator(shipped, no_such_folder)) {
      if (file.extension() != ".yaml") continue;
      if (name == file.filename() || name == file.stem()) return file;
      names.push_back(file.filename());
    }
  }
  throw InputError(
      fmt::format("'{}' is neither a file nor a shipped config; the nearest shipped one is '{}'",
                  name.string(), nearest_name(name.filename().string(), names)));
}

}  // namespace emp
