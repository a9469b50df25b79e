#include "run/opponent_option.hpp"

#include <map>

#include <ATen/ops/zeros.h>
#include <fmt/format.h>

#include "emp/core/errors.hpp"
#include "emp/run/starts_file.hpp"
#include "emp/run/stored_run.hpp"

namespace emp {
namespace {

constexpr std::size_t max_replay_rows = 5'000'000;

/// One start's controls, by the time from which each row holds.
using Script = std::map<double, const double*>;

void check_script(const Script& script, const GameInfo& info, const std::string& where) {
  if (script.empty() || script.begin()->first > 0)
    throw InputError(where + " has no row for t = 0");
  for (const auto& [time, controls] : script) {
    const double* control = controls;
    for (int k = 0; k < info.num_controls(); ++k) {
      if (info.control_owners[k] == 0) continue;
      const double slack = 1e-5 * info.controls.width(k);  // Files hold rounded numbers.
      if (*control < info.controls.lower[k] - slack || *control > info.controls.upper[k] + slack) {
        throw InputError(fmt::format("{} has {} = {} at t = {}, outside its bounds", where,
                                     info.control_names[k], *control, time));
      }
      ++control;
    }
  }
}

/// The second player's controls from a file like `trajectories.csv`: [K, N or 1, u].
Tensor read_recording(const std::string& file, const GameInfo& info, const TimeGrid& grid,
                      int64_t starts) {
  const int first_control = info.num_controls(0);
  std::vector<std::string> columns{"start", "t"};
  columns.insert(columns.end(), info.control_names.begin() + first_control,
                 info.control_names.end());
  const Tensor table = read_columns(file, columns, max_replay_rows);
  const Rows<const double> rows = rows_of<const double>(table);
  std::map<double, Script> scripts;
  for (int64_t row = 0; row < table.size(0); ++row) {
    if (!scripts[rows[row][0]].emplace(rows[row][1], rows[row] + 2).second) {
      throw InputError(
          fmt::format("{}: start {} has two rows for t = {}", file, rows[row][0], rows[row][1]));
    }
  }

  const bool is_shared = scripts.size() == 1;
  Tensor recording =
      at::zeros({grid.periods, is_shared ? 1 : starts, info.num_controls()}, at::kDouble);
  for (int64_t start = 0; start < recording.size(1); ++start) {
    const Script& script =
        is_shared ? scripts.begin()->second : scripts[static_cast<double>(start)];
    check_script(script, info, fmt::format("{}: start {}", file, start));
    const Rows<double> periods = rows_of<double>(recording.select(1, start));
    for (int k = 0; k < grid.periods; ++k) {
      const double* held = std::prev(script.upper_bound((k + 1e-3) * grid.hold.duration))->second;
      std::copy_n(held, info.num_controls() - first_control, periods[k] + first_control);
    }
  }
  return recording;
}

std::shared_ptr<const Policy> read_rival(const std::string& folder, const GameInfo& info,
                                         at::Device device) {
  const StoredRun run = StoredRun::load(folder, device);
  const GameInfo& theirs = run.experiment.game->info();
  if (theirs.name != info.name || theirs.horizon != info.horizon ||
      theirs.controls.lower != info.controls.lower ||
      theirs.controls.upper != info.controls.upper) {
    throw InputError(
        fmt::format("--opponent: {} was trained on '{}' and must share the game, horizon and "
                    "control bounds of this run",
                    folder, theirs.name));
  }
  return run.policy;
}

}  // namespace

Conditions read_conditions(const std::string& opponent, const Experiment& experiment,
                           int64_t starts, at::Device device) {
  const GameInfo& info = experiment.game->info();
  const std::string path = opponent.substr(opponent.find(':') + 1);
  Conditions conditions{.noise = experiment.evaluation.noise};
  if (opponent == "constant") {
    conditions.opponent = OpponentKind::constant;
  } else if (opponent == "adversarial") {
    conditions.opponent = OpponentKind::adversarial;
  } else if (opponent.starts_with("replay:")) {
    conditions.opponent = OpponentKind::replay;
    conditions.recording = read_recording(path, info, experiment.evaluation.grid(info), starts);
  } else if (opponent.starts_with("run:")) {
    conditions.opponent = OpponentKind::run;
    conditions.rival = read_rival(path, info, device);
  } else if (opponent != "self") {
    throw InputError(
        fmt::format("--opponent cannot be '{}'. The choices are: self, constant, adversarial, "
                    "replay:FILE, run:RUN",
                    opponent));
  }
  return conditions;
}

}  // namespace emp
