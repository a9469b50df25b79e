#include "emp/run/tables.hpp"

#include <span>

#include <ATen/ops/cat.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "emp/core/text.hpp"
#include "emp/report/track.hpp"

namespace emp {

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
  constexpr int64_t starts_a_part = 256;
  write_file(file, [&](const Sink& sink) {
    sink("start,t");
    for (const std::string& name : info.state_names) sink("," + csv_text(name));
    for (const std::string& name : info.control_names) sink("," + csv_text(name));
    sink("\n");
    // Turning numbers into text is most of the time, so it runs on threads.
    for (int64_t first = 0; first < starts; first += starts_a_part) {
      std::vector<std::string> texts(std::min(starts_a_part, starts - first));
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
                        const Trajectories& played) {
  write_trajectories(file, info, played.size(),
                     [&](int64_t start) { return track_of(played, start).table(); });
}

void write_trajectories(const std::filesystem::path& file, const GameInfo& info,
                        const Solutions& solutions) {
  const Tensor is_solved = solutions.is_solved();
  write_trajectories(file, info, is_solved.size(0), [&](int64_t start) {
    return is_solved[start].item<bool>() ? track_of(info, solutions, start).table() : Tensor();
  });
}

void write_solutions(const std::filesystem::path& file, const Solutions& solutions,
                     const Tensor& worst_constraints) {
  const auto at = [](const Tensor& numbers, int64_t row) {
    return rows_of<const double>(numbers)[row];
  };
  const Tensor values = solutions.costs_to_go.select(1, 0);
  write_file(file, [&](const Sink& sink) {
    sink("start,status,value_1,value_2,min_gap,seconds");
    sink(worst_constraints.defined() ? ",worst_constraint\n" : "\n");
    for (int64_t start = 0; start < values.size(0); ++start) {
      sink(fmt::format("{},{},{},{},{},{:.6f}", start,
                       name_of(static_cast<SolverStatus>(*at(solutions.statuses, start))),
                       csv_number(at(values, start)[0]), csv_number(at(values, start)[1]),
                       csv_number(*at(solutions.least_gaps, start)),
                       *at(solutions.seconds, start)));
      sink(worst_constraints.defined()
               ? fmt::format(",{}\n", csv_number(*at(worst_constraints, start)))
               : "\n");
    }
  });
}

void write_plays(const std::filesystem::path& file, const Evaluation& evaluation) {
  const Totals& totals = evaluation.totals;
  const auto or_empty = [&](const Tensor& by_player) {
    return by_player.defined() ? by_player : totals.costs.new_full(totals.costs.sizes(), NAN);
  };
  const Tensor table =
      at::cat({totals.costs, totals.least_gap().unsqueeze(0),
               totals.worst_constraints.amax(0, true), or_empty(evaluation.predicted.cost_to_go),
               or_empty(evaluation.predicted.worst_constraint).amax(0, true)})
          .t()
          .contiguous();
  write_file(file, [&](const Sink& sink) {
    sink(
        "start,cost_1,cost_2,min_gap,worst_constraint,predicted_cost_1,predicted_cost_2,predicted_"
        "worst_constraint\n");
    for (int64_t start = 0; start < table.size(0); ++start) {
      std::string line = std::to_string(start);
      for (const double number : std::span(rows_of<const double>(table)[start], table.size(1)))
        line += "," + csv_number(number);
      sink(line + "\n");
    }
  });
}

}  // namespace emp
