#include "cli.hpp"

int main(int argc, char** argv) {
  emp::CommandLine cli("emp_eval", "Scores the controller in a run folder.");
  cli.app.add_option("run", cli.options.run, "A folder that emp_train wrote")
      ->required()
      ->check(CLI::ExistingDirectory);
  cli.add_starts();
  cli.app.add_option("--controller", "The controller that is played [network]")
      ->check(CLI::IsMember({"network"}));
  cli.add_run_options();
  return cli.run(argc, argv, emp::evaluate_run);
}
