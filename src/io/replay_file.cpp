#include "io/replay_file.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include <fmt/format.h>

#include "core/progress.hpp"
#include "emp/core/errors.hpp"
#include "io/number_table.hpp"

namespace emp {
namespace {

/// A replay file's rows, by start and by time.
class ReplayRows {
 public:
  /// One start's rows of the table, by the time from which each holds.
  using Timeline = std::map<double, std::size_t>;

  ReplayRows(const std::string& file, const GameInfo& info, int own_seat, double horizon)
      : file_(file), info_(info) {
    TableRequest request{
        .columns = {{.name = "start", .is_required = false}, {.name = "t", .synonym = "time"}},
        .max_rows = 5'000'000};
    for (const std::string& name : info.state_names)
      request.columns.push_back({.name = name, .is_required = false});
    for (int k = 0; k < info.num_controls(); ++k) {
      if (info.control_owners[k] == own_seat) continue;
      replayed_.push_back(k);
      request.columns.push_back({.name = info.control_names[k]});
    }
    table_ = read_table(file, request);
    for (std::size_t row = 0; row < table_.lines.size(); ++row) add(row);
    check_times(horizon);
  }

  /// The timeline of each start, or null.
  std::vector<const Timeline*> assign(const Tensor& starts) const {
    const int64_t count = starts.size(0);
    const auto& [first_number, first] = *timelines_.begin();
    // With states, a lone script of a later start is all that a solver found.
    const bool is_shared = timelines_.size() == 1 && (first_number == 0 || !has_states());
    if (is_shared && count > 1) {
      if (has_states()) {
        warn("{} has one script, which serves all {} starts whatever its own states are", file_,
             count);
      }
      return std::vector(count, &first);
    }

    const int64_t offset = is_shared ? first_number : numbering_of(starts);
    if (const std::string fault = disagreement(starts, offset); !fault.empty())
      throw InputError(fault);
    std::vector<const Timeline*> assigned(count);
    if (first_number - offset >= count) {
      throw InputError(fmt::format("{} covers none of the starts 0 to {}: its first is {}", file_,
                                   count - 1, first_number));
    }
    for (const auto& [number, timeline] : timelines_) {
      if (number - offset < count) assigned[number - offset] = &timeline;
    }
    return assigned;
  }

  /// Writes the controls that hold at `time` into their places among the joint `controls`.
  void write_controls(const Timeline& timeline, double time, double* controls) const {
    const std::span held = controls_in(row_at(timeline, time));
    for (std::size_t i = 0; i < held.size(); ++i) controls[replayed_[i]] = held[i];
  }

 private:
  static constexpr int start_column = 0;
  static constexpr int time_column = 1;
  static constexpr int first_state_column = 2;

  static std::size_t row_at(const Timeline& timeline, double time) {
    return std::prev(timeline.upper_bound(time))->second;
  }
  std::span<const double> controls_in(std::size_t row) const {
    return table_.row(row).last(replayed_.size());
  }
  std::string place_of(std::size_t row) const {
    return fmt::format("{}:{}", file_, table_.lines[row]);
  }
  bool has_states() const {
    const auto first = table_.has_column.begin() + first_state_column;
    return std::count(first, first + info_.num_states(), true) > 0;
  }

  void add(std::size_t row) {
    const bool is_numbered = table_.has_column[start_column];
    const double number = is_numbered ? table_.row(row)[start_column] : 0;
    if (number != std::trunc(number) || number < 0 || number > 1e15)
      throw InputError(place_of(row) + ": column 'start' must hold a whole number from 0");
    const double time = table_.row(row)[time_column];
    if (!timelines_[static_cast<int64_t>(number)].emplace(time, row).second) {
      throw InputError(fmt::format("{}: start {} has two rows for t = {}{}", place_of(row), number,
                                   time,
                                   is_numbered ? "" : ". Several scripts need a column 'start'"));
    }
    for (int i = 0; const double control : controls_in(row)) {
      const int k = replayed_[i++];
      const double slack = 1e-5 * info_.controls.width(k);  // Files hold rounded numbers.
      if (control < info_.controls.lower[k] - slack || control > info_.controls.upper[k] + slack) {
        throw InputError(
            fmt::format("{}: start {} has {} = {} at t = {}, outside its bounds [{}, {}]",
                        place_of(row), number, info_.control_names[k], control, time,
                        info_.controls.lower[k], info_.controls.upper[k]));
      }
    }
  }

  /// Refuses times that cannot be seconds of this game, and names the first that may not be.
  void check_times(double horizon) const {
    constexpr double most_horizons = 10;

    std::string doubt;
    for (const auto& [number, timeline] : timelines_) {
      if (const auto& [begin, row] = *timeline.begin(); begin > 0) {
        throw InputError(fmt::format("{}: start {} has no row for t = 0. Its first is for t = {}",
                                     place_of(row), number, begin));
      }
      const auto& [end, row] = *timeline.rbegin();
      if (end >= most_horizons * horizon) {
        throw InputError(fmt::format(
            "{}: t = {} is far past the horizon of {}. Give times in seconds, and not in "
            "milliseconds or steps",
            place_of(row), end, horizon));
      }
      if (!doubt.empty() || timeline.size() == 1) continue;
      const double mean_step =
          (end - timeline.begin()->first) / static_cast<double>(timeline.size() - 1);
      if (end > horizon * (1 + 1e-5)) {
        doubt = fmt::format(
            "{}: the rows go on to t = {}, past the horizon of {}, and those are not played",
            place_of(row), end, horizon);
      } else if (horizon - end > 2 * mean_step) {
        doubt = fmt::format("{}: the rows end at t = {}, and the last is held to the horizon of {}",
                            place_of(row), end, horizon);
      }
    }
    if (!doubt.empty()) warn("{}", doubt);
  }

  /// The first state at t = 0 that is not its start's, if the file counts from `offset`.
  std::string disagreement(const Tensor& starts, int64_t offset) const {
    const Rows<const double> states = rows_of<const double>(starts);
    for (const auto& [number, timeline] : timelines_) {
      const auto first = timeline.find(0);
      if (number - offset >= starts.size(0) || first == timeline.end()) continue;
      for (int i = 0; i < info_.num_states(); ++i) {
        const double own = table_.row(first->second)[first_state_column + i];
        const double wanted = states[number - offset][i];
        const double error = info_.is_periodic[i]
                                 ? std::remainder(own - wanted, 2 * std::numbers::pi)
                                 : own - wanted;
        const double rounding = 1e-3 * std::max(info_.starts.width(i), info_.domain.width(i) / 20) +
                                1e-5 * std::abs(wanted);
        if (std::abs(error) > rounding) {
          return fmt::format(
              "{}: start {} has {} = {} at t = 0, and that start has {:.9g} here, so the file "
              "is from other starts. Give the same --starts to both commands, or remove the file's "
              "columns of states",
              place_of(first->second), number, info_.state_names[i], own, wanted);
        }
      }
    }
    return {};
  }

  /// 1 for a file that counts its starts from 1, and otherwise 0. Its states decide if it has any.
  int64_t numbering_of(const Tensor& starts) const {
    if (timelines_.contains(0)) return 0;
    const bool counts_from_one = has_states()
                                     ? timelines_.contains(1) && disagreement(starts, 1).empty() &&
                                           (starts.size(0) == 1 || !disagreement(starts, 0).empty())
                                     : timelines_.rbegin()->first == std::ssize(timelines_);
    if (!counts_from_one) return 0;
    warn("{} counts its starts from 1, so its start 1 is start 0 in the results", file_);
    return 1;
  }

  const std::string& file_;
  const GameInfo& info_;
  std::vector<int> replayed_;  ///< The controls that the file gives.
  NumberTable table_;
  std::map<int64_t, Timeline> timelines_;
};

}  // namespace

Replay read_replay(const std::string& file, const GameInfo& info, const TimeGrid& grid,
                   const Tensor& starts, int own_seat) {
  const ReplayRows rows(file, info, own_seat,
                        grid.outlasts(info.horizon) ? grid.end() : info.horizon);
  const Tensor states = starts.to(at::kCPU, at::kDouble).contiguous();
  Replay replay{.controls = states.new_zeros({grid.periods, states.size(0), info.num_controls()}),
                .is_covered = states.new_zeros(states.size(0), at::kBool)};
  for (int64_t start = -1; const ReplayRows::Timeline* timeline : rows.assign(states)) {
    ++start;
    if (timeline == nullptr) continue;
    replay.is_covered.data_ptr<bool>()[start] = true;
    const Rows<double> periods = rows_of<double>(replay.controls.select(1, start));
    for (int k = 0; k < grid.periods; ++k)
      rows.write_controls(*timeline, grid.start + (k + 1e-3) * grid.control_period.duration,
                          periods[k]);
  }
  return replay;
}

}  // namespace emp
