#include <fmt/format.h>

#include "commands/command_support.hpp"
#include "core/files.hpp"
#include "run/experiment.hpp"
#include "run/zero_sum/experiment.hpp"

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
