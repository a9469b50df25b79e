#pragma once

#include <string>
#include <vector>

#include "emp/core/json.hpp"
#include "emp/eval/verdict.hpp"

namespace emp {

/// What a command found. The terminal and the report both begin with it.
struct Summary {
  struct Row {
    std::string label;
    std::vector<std::string> cells;
    std::string meaning;  ///< For a reader who is new to the figure. Only the report has room.
  };
  struct Table {
    std::string title;
    std::vector<std::string> columns;  ///< May be empty.
    std::vector<Row> rows;
  };

  std::string title;  ///< Names the run.
  Verdict verdict;
  std::vector<std::string> notes;  ///< Whole sentences, which stand before the tables.
  std::vector<Table> tables;

  /// For the terminal.
  std::string text() const;
};

/// A dash for anything but a finite number.
std::string figure(const Json& number, int digits = 4);
std::string percent(const Json& share);

/// "3 of 600".
std::string out_of(const Json& part, const Json& whole);

/// From the entries that every run's `metrics.json` starts with.
std::string title_of_run(const Json& metrics);

}  // namespace emp
