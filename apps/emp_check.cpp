#include "cli.hpp"

int main(int argc, char** argv) {
  emp::CommandLine cli("emp_check", "Checks a game and its config, and says what to change.");
  CLI::Option* config = cli.add_config();
  cli.add_settings();
  bool prints = false;
  cli.app.add_flag("--print-config", prints, "Only print every setting, as a run would resolve it");
  bool lists = false;
  cli.app
      .add_flag("--list-settings", lists, "Only print every key with its default and its meaning")
      ->excludes(config);
  return cli.run(argc, argv, [&](const emp::CommandOptions& options) {
    if (lists) return emp::list_settings(options);
    if (config->empty()) throw CLI::RequiredError("--config");
    return prints ? emp::print_config(options) : emp::check_config(options);
  });
}
