#pragma once

/// The CSV files of an output folder. They are written row by row.

#include <filesystem>

#include "emp/core/files.hpp"
#include "emp/eval/evaluation.hpp"

namespace emp {

/// A number for a cell. One that is not finite leaves it empty.
std::string csv_number(double number);
/// Text for a cell, quoted where needed. A spreadsheet will not run it as a formula.
std::string csv_text(std::string_view text);

/// `track(i)` gives the rows of time, states and controls of start `i`, or an undefined tensor.
void write_trajectories(const std::filesystem::path& file, const Signature& info, int64_t starts,
                        const std::function<Tensor(int64_t)>& track);
void write_trajectories(const std::filesystem::path& file, const GameInfo& info,
                        const Evaluation& evaluation);
void write_trajectories(const std::filesystem::path& file, const GameInfo& info,
                        const Solutions& solutions);

/// Columns [N] by name, after those that every solver has.
using Columns = std::vector<std::pair<std::string, Tensor>>;
void write_solutions(const std::filesystem::path& file, const Solutions& solutions,
                     const Columns& more);

/// A row for each start: what happened, and what was predicted.
void write_plays(const std::filesystem::path& file, const Evaluation& evaluation);

}  // namespace emp
