#pragma once

/// The CSV files of an output folder. They are written row by row.

#include <filesystem>

#include "core/files.hpp"
#include "eval/evaluation.hpp"
#include "learners/training_log.hpp"
#include "run/solvers.hpp"

namespace emp {

/// A number for a cell. One that is not finite leaves it empty.
std::string csv_number(double number);
/// Text for a cell, quoted where needed. A spreadsheet will not run it as a formula.
std::string csv_text(std::string_view text);

/// `cells(i)` gives row i, ready for the file. The names are escaped here.
std::string to_csv(const std::vector<std::string>& names, int64_t rows,
                   const std::function<std::vector<std::string>(int64_t)>& cells);

/// One column for every figure that any row has. Cells that a row lacks are empty.
std::string to_csv(const TrainingLog& log);

/// `track(i)` gives the rows of time, states and controls of start `i`, or an undefined tensor.
void write_trajectories(const std::filesystem::path& file, const Signature& info, int64_t starts,
                        const std::function<Tensor(int64_t)>& track);
void write_trajectories(const std::filesystem::path& file, const GameInfo& info,
                        const Evaluation& evaluation);
void write_trajectories(const std::filesystem::path& file, const GameInfo& info,
                        const Solutions& solutions);

/// `more` follow the columns that every solver has.
void write_solutions(const std::filesystem::path& file, const Solutions& solutions,
                     const Columns& more);

/// A row for each start: what happened, and what was predicted.
void write_plays(const std::filesystem::path& file, const GameInfo& info,
                 const Evaluation& evaluation);

}  // namespace emp
