#pragma once

/// Things that register themselves by name as their library is loaded: games, losses, methods,
/// solvers, controllers and opponents.

#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

namespace emp {

using Registrations = std::vector<std::function<void()>>;

/// While it is not null, registrations are put here, for the loader of `game.source` to apply. They
/// then replace what has their name, since an edited file is loaded beside its earlier self.
Registrations*& deferred_registrations();

template <class Entry>
class Registry {
 public:
  static bool add(const char* key, const Entry& entry) noexcept {
    const std::string name = key;
    if (deferred_registrations() != nullptr) {
      deferred_registrations()->emplace_back([=] {
        entries().erase(name);
        entries().emplace(name, entry);
      });
    } else {
      entries().emplace(name, entry);
    }
    return true;
  }

  static bool has(const std::string& name) { return entries().contains(name); }

  static const Entry& at(const std::string& name) {
    if (entries().count(name) != 1)
      throw std::logic_error("not exactly one thing is registered as " + name);
    return entries().find(name)->second;
  }

  /// In alphabetical order.
  static std::vector<std::string> names() {
    std::vector<std::string> all;
    for (const auto& [name, entry] : entries()) all.push_back(name);
    return all;
  }

 private:
  static std::multimap<std::string, Entry>& entries() {
    static std::multimap<std::string, Entry> by_name;
    return by_name;
  }
};

}  // namespace emp
