#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace emp {

/// The file's layer is 0, and each choice that a key lies under adds one.
inline constexpr int command_line_layer = 8;

/// One setting as it was typed.
struct Entry {
  std::vector<std::string> items;  ///< One item, unless it is a list.
  bool is_list = false;
  std::string origin;  ///< `file:line`, or the command-line flag.
  int layer = 0;       ///< Where two keys set the same thing, the higher layer wins.
};

/// Settings as typed, by dotted key. A Binder gives them their types and checks them.
///
/// Later layers win: the file, its section `methods.NAME`, its section `profiles.NAME`, the
/// method's own `profiles.NAME`, and the command line.
class Config {
 public:
  /// Reads YAML. `source` names it in messages.
  static Config parse(const std::string& yaml, const std::string& source);
  static Config read(const std::filesystem::path& file);

  /// Applies one `section.key=value`, where the value is YAML.
  void set(const std::string& assignment, const std::string& flag = "--set");

  /// The names under `group`, such as `profiles`, each with its origin.
  std::map<std::string, std::string> choices(const std::string& group) const;
  /// These settings with `group.name` applied, and the rest of the group dropped.
  Config with_choice(const std::string& group, const std::string& name) const;
  /// Only the keys under the given sections.
  Config only(const std::vector<std::string>& sections) const;

  /// The keys that only one of the two sets, or that they set to different text. Without
  /// `counts_new_keys`, those that only `other` sets are no difference.
  std::vector<std::string> differences(const Config& other, bool counts_new_keys = true) const;

  const Entry* find(const std::string& key) const;
  const std::map<std::string, Entry>& entries() const { return entries_; }
  const std::string& source() const { return source_; }

 private:
  /// Gives a config from an earlier release the meaning that it had there.
  void upgrade();
  /// Makes the paths of `game.source` independent of where the program runs.
  void anchor_sources(const std::filesystem::path& folder);

  std::map<std::string, Entry> entries_;
  std::string source_;
  int overrides_ = 0;
};

/// A file or a shipped config, with each `section.key=value` of `settings` applied.
Config load_config(const std::filesystem::path& name,
                   const std::vector<std::string>& settings = {});

/// `name` itself if that is a file, else the shipped config of that name.
std::filesystem::path find_config(const std::filesystem::path& name);

}  // namespace emp
