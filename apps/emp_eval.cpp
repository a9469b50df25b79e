#include "cli.hpp"

int main(int argc, char** argv) {
  emp::CommandLine cli("emp_eval", "Scores the controller in a run folder.");
  cli.add_run();
  cli.add_starts();
  cli.add_setting("--controller", "evaluation.controller", "KIND",
                  "lookahead or network: the one to write out and certify [lookahead]");
  cli.app
      .add_option("--opponent", cli.options.opponent,
                  "The second player: self, constant, adversarial, replay:FILE or run:RUN [self]")
      ->type_name("KIND");
  cli.add_setting("--noise", "evaluation.noise", "SD",
                  "The deviation of a disturbance in every state's rate [0]");
  cli.add_setting("--certify", "evaluation.certify", "N",
                  "Bound the collision rate in self-play, on N fresh starts");
  cli.add_setting("--nash", "evaluation.nash_starts", "N",
                  "Search for best responses from N of the starts");
  cli.add_tuning();
  cli.add_run_options();
  return cli.run(argc, argv, emp::evaluate_run);
}
