#include <fmt/format.h>

#include "emp/core/files.hpp"
#include "emp/run/experiment.hpp"
#include "emp/run/zero_sum/experiment.hpp"
#include "run/command_support.hpp"

namespace emp {

CommandResult print_config(const CommandOptions& options) {
  const auto print = [](const auto& experiment) {
    return CommandResult{fmt::format(
        "# Compiled game: {:016x}. Library and loss terms: {:016x}\n{}",
        hash_of_binary(experiment.game->info().type_name), hash_of_code(), experiment.yaml)};
  };
  const Config config = read_config(options);
  return is_zero_sum(config) ? print(zero_sum::Experiment::from(config))
                             : print(Experiment::from(config));
}

}  // namespace emp
