#include "cli.hpp"

int main(int argc, char** argv) {
  emp::CommandLine cli("emp_check", "Checks a game and its config, and says what to change.");
  cli.add_config()->required();
  cli.add_settings();
  return cli.run(argc, argv, emp::check_config);
}
