#include "cli.hpp"

int main(int argc, char** argv) {
  emp::CommandLine cli("emp_infer",
                       "Finds the parameters of game.ranges that explain observed motions best.");
  cli.add_run();
  cli.app
      .add_option(
          "motion", cli.options.motion,
          "A CSV file like trajectories.csv: t, the states that were seen, and optionally start")
      ->required();
  cli.app.add_option("--until", cli.options.until, "Leave out the rows after this time")
      ->type_name("SECONDS");
  cli.add_out();
  return cli.run(argc, argv, emp::infer_parameters);
}
