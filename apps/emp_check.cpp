#include "cli.hpp"

int main(int argc, char** argv) {
  emp::CommandLine cli("emp_check", "Checks a game and its config, and says what to change.");
  cli.add_config()->required();
  cli.add_settings();
  bool prints = false;
  cli.app.add_flag("--print-config", prints, "Only print every setting, as a run would resolve it");
  return cli.run(argc, argv, [&](const emp::CommandOptions& options) {
    return prints ? emp::print_config(options) : emp::check_config(options);
  });
}
