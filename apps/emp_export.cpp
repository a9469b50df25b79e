#include "cli.hpp"

int main(int argc, char** argv) {
  emp::CommandLine cli("emp_export",
                       "Writes a run's network controller as one C++ header with no dependencies.");
  cli.add_run();
  cli.app.add_option("--out", cli.options.out, "A new file [RUN/controller.hpp]")
      ->type_name("FILE");
  cli.app.add_option("--name", cli.options.name, "The header's namespace [controller]");
  cli.app.add_flag("--force", cli.options.force, "Export a run whose verdict is 'failed'");
  return cli.run(argc, argv, emp::export_run);
}
