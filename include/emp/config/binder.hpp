#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "emp/config/range.hpp"
#include "emp/core/vec.hpp"

namespace emp {

class Config;

/// Ties config keys to variables. A variable keeps its default unless the config sets its key.
///
///     struct Options {
///       int steps = 100;
///       void parameters(Binder bind) { bind("steps", steps, {1, 1e9}); }
///     };
///
/// That one line parses the key, checks it, offers it as a correction for typing errors and writes
/// it to the resolved config. Copies and sections share their state.
class Binder {
 public:
  explicit Binder(const Config& config);

  /// For a second binder, which can read a key ahead without binding it.
  const Config& config() const;

  /// A binder for the keys under `name`.
  Binder section(std::string_view name) const;

  // `help` is the key's line in the manual.
  void operator()(std::string_view key, double& value, Range range = {},
                  std::string_view help = {}) const;
  void operator()(std::string_view key, int& value, Range range = {},
                  std::string_view help = {}) const;
  void operator()(std::string_view key, bool& value, std::string_view help = {}) const;
  void operator()(std::string_view key, std::span<double> values, Range range = {},
                  std::string_view help = {}) const;
  template <int N>
  void operator()(std::string_view key, Vec<double, N>& values, Range range = {},
                  std::string_view help = {}) const {
    (*this)(key, std::span(values.items, N), range, help);
  }

  /// A Table or a Path.
  template <class Columns>
    requires requires { Columns::first_key; }
  void operator()(std::string_view key, Columns& table) const {
    section(key).columns(Columns::first_key, table.first, Columns::second_key, table.second,
                         Columns::must_increase, table.size);
  }

  /// One of `names`.
  void operator()(std::string_view key, std::string& value, const std::vector<std::string>& names,
                  std::string_view help = {}) const;

  /// An enumeration, with its values' names in order.
  template <class Enum>
    requires std::is_enum_v<Enum>
  void operator()(std::string_view key, Enum& value, const std::vector<std::string>& names,
                  std::string_view help = {}) const {
    std::string name = names.at(static_cast<std::size_t>(value));
    (*this)(key, name, names, help);
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (names[i] == name) value = static_cast<Enum>(i);
    }
  }

  /// Takes `key` into the resolved config as it was typed, if it is set.
  void keep(std::string_view key) const;

  /// Puts a value into the resolved config, or takes a bound key out of it.
  void note(std::string_view key, double value) const;
  void forget(std::string_view key) const;

  /// Lets `shared` set `key` too, as `u` sets both `u_1` and `u_2`. Call it before binding `key`.
  void alias(std::string_view key, std::string_view shared) const;

  /// Whether the config sets `key`.
  bool has(std::string_view key) const;

  /// Whether `key` has been bound.
  bool is_bound(std::string_view key) const;
  /// Makes `finish` give `why` as its reason for an unbound key in the section `name`.
  void reserve(std::string_view name, std::string why) const;
  /// Makes `finish` refuse a config that does not set `key`.
  void require(std::string_view key) const;

  /// Throws an InputError that names the key and where it was set.
  [[noreturn]] void refuse(std::string_view key, std::string_view why) const;

  /// Throws for a missing key that nothing can go on without, and points at a likely misspelling.
  [[noreturn]] void refuse_missing(std::string_view key) const;

  /// Refuses keys that nothing has bound, and then required keys that are missing.
  void finish() const;

  /// Every setting of this section, as bound so far, in YAML that reads back to the same values.
  std::string to_yaml() const;

  /// A key as it was bound.
  struct Description {
    std::string key;
    std::string value;
    std::string help;
  };
  std::vector<Description> descriptions() const;

 private:
  struct State;

  void columns(std::string_view first_key, std::span<double> first, std::string_view second_key,
               std::span<double> second, bool must_increase, int& size) const;

  std::shared_ptr<State> state_;
  std::string prefix_;
};

}  // namespace emp
