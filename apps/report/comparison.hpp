#pragma once

#include "report/compared_run.hpp"
#include "report/page.hpp"

namespace emp {

/// Runs in groups, each of which differs in nothing but the seed.
class Comparison {
 public:
  struct Group {
    std::string label;
    std::vector<std::size_t> members;  ///< Indices of `runs`.
  };

  /// The keys of `by` name the groups first. Throws InputError if no run has one of them.
  Comparison(const std::vector<std::filesystem::path>& folders, const std::vector<std::string>& by);

  /// The names of the figures that any run has.
  std::vector<std::string> figure_names() const;
  const Group& group_of(std::size_t run) const;

  std::vector<ComparedRun> runs;
  std::vector<std::string> naming_keys;  ///< Enough of the facts to tell the groups apart.
  std::vector<std::string> other_keys;   ///< The rest of those that differ.
  std::vector<Group> groups;             ///< In the order in which their runs were given.

  /// Facts that the comparison adds to each run's own.
  static constexpr const char* starts_key = "test_starts";
  static constexpr const char* repeat_key = "repeat";

 private:
  /// The runs that agree in each of the keys.
  std::vector<Group> split(const std::vector<std::string>& keys) const;
  std::vector<std::string> differing_keys() const;
  void name_starts();
  void number_repeats();
  void choose_keys(const std::vector<std::string>& by);
  std::string label_of(const ComparedRun& run) const;
};

/// The verdicts, what differs, and each group's headline figures.
Summary summarise(const Comparison& comparison);

/// That summary, with every other difference and a figure for each headline.
Page report_comparison(const Summary& summary, const Comparison& comparison);

}  // namespace emp
