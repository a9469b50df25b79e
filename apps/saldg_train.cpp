#include "cli.hpp"

int main(int argc, char** argv) {
  emp::CommandLine cli("saldg_train",
                       "Solves a zero-sum game with a free final time, scores the solution, and "
                       "writes a run folder. From several starts it also fits a feedback policy.");
  cli.add_training("saldg, ddpg or td3 [saldg]");
  cli.add_starts("game.start");
  cli.add_setting("--sample", "sample", "N", "Solve from N random feasible starts");
  cli.add_run_options();
  return cli.run(argc, argv, emp::train_zero_sum);
}
