#include "commands/tables.hpp"

#include <ranges>
#include <span>

#include <ATen/ops/stack.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"
#include "report/track.hpp"

namespace emp {

namespace {

void add_by_player(Columns& columns, std::string_view name, const Tensor& rows) {
  for (int player = 1; const Tensor& row : rows.unbind())
    columns.emplace_back(fmt::format("{}_{}", name, player++), row);
}

/// Each row begins with the cells that `label` gives, under the names `labels`.
void write_columns(const std::filesystem::path& file, std::vector<std::string> labels,
                   const Columns& columns,
                   const std::function<std::vector<std::string>(int64_t)>& label) {
  std::vector<Tensor> numbers;
  for (const auto& [name, column] : columns) {
    labels.push_back(name);
    numbers.push_back(column.to(at::kDouble));
  }
  const Tensor table = at::stack(numbers, 1);
  write_file(file, to_csv(labels, table.size(0), [&](int64_t row) {
               std::vector<std::string> cells = label(row);
               std::ranges::transform(std::span(rows_of<const double>(table)[row], table.size(1)),
                                      std::back_inserter(cells), csv_number);
               return cells;
             }));
}

}  // namespace

std::string csv_number(double number) {
  return std::isfinite(number) ? fmt::format("{:.9g}", number) : "";
}

std::string csv_text(std::string_view text) {
  const bool is_formula = text.find_first_of("=+-@\t\r") == 0 && !parse_number(text);
  std::string cell = is_formula ? "'" : "";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell.find_first_of(",;\t\"\r\n") == std::string::npos ? cell : fmt::format("\"{}\"", cell);
}

std::string to_csv(const std::vector<std::string>& names, int64_t rows,
                   const std::function<std::vector<std::string>(int64_t)>& cells) {
  std::string csv = fmt::format("{}\n", fmt::join(std::views::transform(names, csv_text), ","));
  for (int64_t row = 0; row < rows; ++row) csv += fmt::format("{}\n", fmt::join(cells(row), ","));
  return csv;
}

std::string to_csv(const TrainingLog& log) {
  std::vector<std::string> names{"stage", "step", "seconds"};
  for (const LogRow& row : log) {
    for (const auto& [name, number] : row.figures) {
      if (!std::ranges::contains(names, name)) names.push_back(name);
    }
  }
  return to_csv(names, std::ssize(log), [&](int64_t i) {
    std::vector<std::string> cells{log[i].stage, fmt::to_string(log[i].step),
                                   fmt::format("{:.3f}", log[i].seconds)};
    cells.resize(names.size());
    for (const auto& [name, number] : log[i].figures)
      cells[std::ranges::find(names, name) - names.begin()] = fmt::format("{:.6g}", number);
    return cells;
  });
}

void write_trajectories(const std::filesystem::path& file, const Signature& info, int64_t starts,
                        const std::function<Tensor(int64_t)>& track) {
  constexpr int64_t starts_per_part = 256;
  write_file(file, [&](const Sink& sink) {
    std::vector<std::string> names{"start", "t"};
    names.insert(names.end(), info.state_names.begin(), info.state_names.end());
    names.insert(names.end(), info.control_names.begin(), info.control_names.end());
    sink(to_csv(names, 0, {}));
    // Turning numbers into text is most of the time, so it runs on threads.
    for (int64_t first = 0; first < starts; first += starts_per_part) {
      std::vector<std::string> texts(std::min(starts_per_part, starts - first));
      parallel_tasks(std::ssize(texts), [&](int64_t i) {
        const Tensor table = track(first + i);
        for (int64_t row = 0; table.defined() && row < table.size(0); ++row) {
          fmt::format_to(
              std::back_inserter(texts[i]), "{},{:.9g}\n", first + i,
              fmt::join(std::span(rows_of<const double>(table)[row], table.size(1)), ","));
        }
      });
      for (const std::string& text : texts) sink(text);
    }
  });
}

void write_trajectories(const std::filesystem::path& file, const GameInfo& info,
                        const Evaluation& evaluation) {
  const std::span numbers(evaluation.numbers.data_ptr<int64_t>(), evaluation.numbers.size(0));
  write_trajectories(file, info, numbers.back() + 1, [&](int64_t number) {
    const auto place = std::ranges::lower_bound(numbers, number);
    return *place == number ? track_of(evaluation.played, place - numbers.begin()).table()
                            : Tensor();
  });
}

void write_trajectories(const std::filesystem::path& file, const GameInfo& info,
                        const Solutions& solutions) {
  const Tensor is_solved = solutions.is_solved();
  write_trajectories(file, info, is_solved.size(0), [&](int64_t start) {
    return is_solved[start].item<bool>() ? track_of(info, solutions, start).table() : Tensor();
  });
}

void write_solutions(const std::filesystem::path& file, const Solutions& solutions,
                     const Columns& more) {
  Columns columns;
  add_by_player(columns, "value", solutions.costs_to_go.select(1, 0).t());
  columns.insert(columns.end(),
                 {{"min_gap", solutions.least_gaps}, {"seconds", solutions.seconds}});
  columns.insert(columns.end(), more.begin(), more.end());
  write_columns(file, {"start", "status"}, columns, [&](int64_t row) {
    return std::vector{
        fmt::to_string(row),
        std::string(name_of(static_cast<SolverStatus>(solutions.statuses[row].item<int>())))};
  });
}

void write_plays(const std::filesystem::path& file, const GameInfo& info,
                 const Evaluation& evaluation) {
  const Totals& totals = evaluation.totals;
  const auto or_empty = [&](const Tensor& by_player) {
    return by_player.defined() ? by_player : totals.costs.new_full(totals.costs.sizes(), NAN);
  };
  Columns columns;
  add_by_player(columns, "cost", totals.costs);
  columns.emplace_back("min_gap", totals.least_gap());
  columns.emplace_back("worst_constraint", totals.worst_constraints.amax(0));
  add_by_player(columns, "predicted_cost", or_empty(evaluation.predicted.cost_to_go));
  columns.emplace_back("predicted_worst_constraint",
                       or_empty(evaluation.predicted.worst_constraint).amax(0));
  add_by_player(columns, "penalty", totals.penalties);
  columns.emplace_back("avoidable_collision", evaluation.is_avoidable);
  if (evaluation.safety_values.defined())
    columns.emplace_back("safety_value", evaluation.safety_values);
  for (int i = info.num_moving_states(); i < info.num_states(); ++i)
    columns.emplace_back(info.state_names[i], evaluation.played.states[0].select(1, i));
  write_columns(file, {"start"}, columns, [&](int64_t row) {
    return std::vector{fmt::to_string(evaluation.numbers.data_ptr<int64_t>()[row])};
  });
}

}  // namespace emp
