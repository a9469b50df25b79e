#include "cli.hpp"

int main(int argc, char** argv) {
  emp::CommandLine cli("emp_solve", "Solves a game from given starts with a classical solver.");
  cli.add_config()->required();
  cli.app.add_option("--solver", cli.options.solver,
                     "bvp, ilq or levelset [bvp, or ilq for a feedback equilibrium]");
  cli.add_starts();
  cli.add_tuning();
  cli.add_run_options();
  return cli.run(argc, argv, emp::solve_game);
}
