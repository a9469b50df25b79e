#include "emp/run/tables.hpp"

#include <span>

#include <ATen/ops/stack.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "emp/core/text.hpp"
#include "emp/report/track.hpp"

namespace emp {

namespace {

void add_by_player(Columns& columns, std::string_view name, const Tensor& rows) {
  for (int player = 1; const Tensor& row : rows.unbind())
    columns.emplace_back(fmt::format("{}_{}", name, player++), row);
}

/// Each row begins with the cells that `label` gives, under the header `labels`.
void write_columns(const std::filesystem::path& file, std::string_view labels,
                   const Columns& columns, const std::function<std::string(int64_t)>& label) {
  write_file(file, [&](const Sink& sink) {
    sink(labels);
    std::vector<Tensor> numbers;
    for (const auto& [name, column] : columns) {
      sink("," + name);
      numbers.push_back(column.to(at::kDouble));
    }
    const Tensor table = at::stack(numbers, 1);
    for (int64_t row = 0; row < table.size(0); ++row) {
      std::string line = "\n" + label(row);
      for (const double number : std::span(rows_of<const double>(table)[row], table.size(1)))
        line += "," + csv_number(number);
      sink(line);
    }
    sink("\n");
  });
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

void write_trajectories(const std::filesystem::path& file, const Signature& info, int64_t starts,
                        const std::function<Tensor(int64_t)>& track) {
  constexpr int64_t starts_per_part = 256;
  write_file(file, [&](const Sink& sink) {
    sink("start,t");
    for (const std::string& name : info.state_names) sink("," + csv_text(name));
    for (const std::string& name : info.control_names) sink("," + csv_text(name));
    sink("\n");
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
  write_columns(file, "start,status", columns, [&](int64_t row) {
    return fmt::format("{},{}", row,
                       name_of(static_cast<SolverStatus>(solutions.statuses[row].item<int>())));
  });
}

void write_plays(const std::filesystem::path& file, const Evaluation& evaluation) {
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
  write_columns(file, "start", columns, [&](int64_t row) {
    return fmt::to_string(evaluation.numbers.data_ptr<int64_t>()[row]);
  });
}

}  // namespace emp
