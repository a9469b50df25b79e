#include <fmt/format.h>

#include "commands/command_support.hpp"
#include "commands/tables.hpp"
#include "core/device.hpp"
#include "emp/infer.hpp"
#include "io/motion_file.hpp"

namespace emp {

CommandResult infer_parameters(const CommandOptions& options) {
  constexpr std::size_t most_printed = 10;
  use_threads(options.threads);
  const TrainedModel model(options.run);
  const auto by_start = read_motions(options.motion, model.game().info(), options.until);
  const std::vector<std::pair<int64_t, States>> motions(by_start.begin(), by_start.end());
  std::vector<std::vector<Estimate>> found(motions.size());
  std::vector<double> seconds(motions.size());
  parallel_jobs(std::ssize(motions), [&](int64_t i) {
    const Stopwatch stopwatch;
    try {
      found[i] = infer(model, motions[i].second);
    } catch (const InputError& error) {
      throw InputError(
          fmt::format("{}, start {}: {}", options.motion.string(), motions[i].first, error.what()));
    }
    seconds[i] = stopwatch.seconds();
  });

  std::vector<std::string> names{"start"};
  for (const Estimate& estimate : found.front()) {
    for (const char* suffix : {"", "_lower", "_upper", "_is_identified"})
      names.push_back(estimate.name + suffix);
  }
  names.emplace_back("seconds");
  const std::string table = to_csv(names, std::ssize(found), [&](int64_t i) {
    std::vector cells{fmt::to_string(motions[i].first)};
    for (const Estimate& estimate : found[i]) {
      for (const double number :
           {estimate.value, estimate.lower, estimate.upper, estimate.is_identified ? 1.0 : 0.0})
        cells.push_back(csv_number(number));
    }
    cells.push_back(csv_number(seconds[i]));
    return cells;
  });
  std::string text;
  for (std::size_t i = 0; i < std::min(found.size(), most_printed); ++i) {
    for (const Estimate& estimate : found[i]) {
      text +=
          fmt::format("start {}: {} = {:.3g}, from {:.3g} to {:.3g}{}\n", motions[i].first,
                      estimate.name, estimate.value, estimate.lower, estimate.upper,
                      estimate.is_identified ? "" : ". This motion does not tell its values apart");
    }
  }
  const std::filesystem::path folder =
      claim_output_folder(options.out, options.run / "infer", table, "parameters.csv");
  return {fmt::format("{}Results are in {}\n", text, folder.string())};
}

}  // namespace emp
