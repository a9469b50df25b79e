#include "io/motion_file.hpp"

#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "emp/core/errors.hpp"
#include "io/number_table.hpp"

namespace emp {

std::map<int64_t, States> read_motions(const std::filesystem::path& path, const Signature& game,
                                       double until) {
  TableRequest request{
      .columns = {{.name = "start", .is_required = false}, {.name = "t", .synonym = "time"}},
      .max_rows = 5'000'000};
  const auto names = std::span(game.state_names).first(game.num_moving_states());
  for (const std::string& name : names)
    request.columns.push_back({.name = name, .is_required = false});
  const NumberTable table = read_table(path, request);
  if (std::count(table.has_column.begin() + 2, table.has_column.end(), true) == 0) {
    throw InputError(fmt::format("{} has no column for any of the states {}", path.string(),
                                 fmt::join(names, ", ")));
  }
  std::map<int64_t, std::map<double, std::size_t>> plays;
  for (std::size_t row = 0; row < table.lines.size(); ++row) {
    const double start = table.has_column[0] ? table.row(row)[0] : 0;
    const double time = table.row(row)[1];
    if (start != std::trunc(start) || std::abs(start) > 1e15)
      throw InputError(
          fmt::format("{}:{}: 'start' must be a whole number", path.string(), table.lines[row]));
    if (time <= until * (1 + 1e-9) && !plays[std::llround(start)].emplace(time, row).second) {
      throw InputError(fmt::format("{}:{}: t = {} is repeated. A column 'start' tells plays apart",
                                   path.string(), table.lines[row], time));
    }
  }
  if (plays.empty())
    throw InputError(fmt::format("{} has no row up to t = {}", path.string(), until));
  std::map<int64_t, States> motions;
  for (const auto& [start, rows] : plays) {
    std::vector<double> numbers;
    for (const auto& [time, row] : rows)
      numbers.insert(numbers.end(), table.row(row).begin() + 1, table.row(row).end());
    const Tensor all = to_tensor(numbers, {std::ssize(rows), -1});
    motions[start] = {all.select(1, 0), all.slice(1, 1)};
  }
  return motions;
}

}  // namespace emp
