#include "cli.hpp"

int main(int argc, char** argv) {
  emp::CommandLine cli("emp_train",
                       "Trains a controller for a game, scores it against the ground truth, and "
                       "writes a run folder.");
  cli.add_training("emp, epiml, ehpinn, eppo or maddpg [emp]");
  cli.add_tuning();
  cli.add_run_options();
  return cli.run(argc, argv, emp::train_run);
}
