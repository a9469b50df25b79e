#include "cli.hpp"

int main(int argc, char** argv) {
  emp::CommandLine cli("emp_eval", "Scores the controller in a run folder.");
  cli.add_run();
  cli.add_starts();
  cli.add_setting("--controller", "evaluation.controller", "KIND",
                  "lookahead or network: the one to write out and certify [lookahead]");
  cli.app
      .add_option("--opponent", cli.options.opponent,
                  "The other players: self, constant, adversarial, replay:FILE or run:RUN [self]")
      ->type_name("KIND");
  cli.app
      .add_option("--seat", cli.options.seat,
                  "The run's player, against an opponent or in a filter [1]")
      ->check(CLI::Range(1, 6));
  cli.app
      .add_option("--filter", cli.options.filter,
                  "A run of the method reach, whose safety filter guards that player")
      ->type_name("RUN")
      ->check(CLI::ExistingDirectory);
  cli.add_setting("--noise", "evaluation.noise", "SD",
                  "The deviation of a disturbance in every state's rate [0]");
  cli.add_setting("--certify", "evaluation.certify", "N",
                  "Bound the collision rate, on N fresh starts");
  cli.add_setting("--nash", "evaluation.nash_starts", "N",
                  "Search for best responses from N of the starts");
  cli.add_tuning();
  cli.add_run_options();
  return cli.run(argc, argv, emp::evaluate_run);
}
