#include "cli.hpp"

int main(int argc, char** argv) {
  emp::CommandLine cli("emp_train",
                       "Trains a controller for a game, scores it against the ground truth, and "
                       "writes a run folder.");
  cli.add_training("emp, reach, epiml, ehpinn, eppo or maddpg [emp]");
  cli.app
      .add_option("--from", cli.options.from,
                  "Begin with that finished run's weights, and without --config with its settings")
      ->type_name("RUN")
      ->check(CLI::ExistingDirectory);
  cli.add_tuning();
  cli.add_run_options();
  return cli.run(argc, argv, emp::train_run);
}
