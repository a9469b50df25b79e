#include "io/starts_file.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/progress.hpp"
#include "emp/core/errors.hpp"
#include "games/ranges.hpp"
#include "io/number_table.hpp"

namespace emp {
namespace {

TableRequest request_for(const std::vector<std::string>& names, std::size_t max_rows) {
  TableRequest request{.max_rows = max_rows};
  for (const std::string& name : names) request.columns.push_back({.name = name});
  return request;
}

Tensor tensor_of(const NumberTable& table) {
  return to_tensor(table.values, {std::ssize(table.lines), -1});
}

/// By more than half of the domain's width. An angle may lie a turn outside, and past that it is
/// likely in degrees.
bool is_far_outside(const Signature& game, int state, double value) {
  const double slack =
      game.is_periodic[state] ? 2 * std::numbers::pi : game.domain.width(state) / 2;
  return value < game.domain.lower[state] - slack || value > game.domain.upper[state] + slack;
}

void name_far_starts(const NumberTable& table, const Signature& game, const std::string& file) {
  constexpr int most_named = 10;
  int found = 0;
  for (std::size_t start = 0; start < table.lines.size(); ++start) {
    for (int i = 0; i < game.num_states(); ++i) {
      const double value = table.row(start)[i];
      if (!is_far_outside(game, i, value)) continue;
      if (++found <= most_named) {
        warn("{}:{}: start {} has {} = {}, far outside the domain [{}, {}]", file,
             table.lines[start], start, game.state_names[i], value, game.domain.lower[i],
             game.domain.upper[i]);
      }
      break;
    }
  }
  if (found > most_named) {
    warn("{}: {} of {} starts lie far outside the domain. Check the columns and their units", file,
         found, table.lines.size());
  }
}

}  // namespace

Tensor read_starts(const std::filesystem::path& path, const Signature& game, std::size_t max_rows) {
  TableRequest request = request_for(game.state_names, max_rows);
  const int first = game.num_moving_states();
  for (int i = 0; i < game.num_ranged(); ++i)
    request.columns[first + i].is_required = std::isnan(game.picks[i]);
  request.may_lack_header = std::ranges::all_of(request.columns, &WantedColumn::is_required);
  NumberTable table = read_table(path, request);
  for (std::size_t start = 0; start < table.lines.size(); ++start) {
    double* row = &table.values[start * game.num_states()];
    for (int i = first; i < game.num_states(); ++i) {
      if (!table.has_column[i]) row[i] = game.picks[i - first];
    }
    if (const std::string fault = range_fault(game, row); !fault.empty())
      throw InputError(fmt::format("{}:{}: {}", path.string(), table.lines[start], fault));
  }
  name_far_starts(table, game, path.string());
  return tensor_of(table);
}

Tensor read_columns(const std::filesystem::path& path, const std::vector<std::string>& columns,
                    std::size_t max_rows) {
  return tensor_of(read_table(path, request_for(columns, max_rows)));
}

}  // namespace emp
