#include "cli.hpp"

int main(int argc, char** argv) {
  emp::CommandLine cli(
      "emp_export",
      "Writes a run's controller, or its safety filter, as one C++ header with no dependencies.");
  cli.add_run();
  cli.app.add_option("--out", cli.options.out, "A new file [RUN/controller.hpp]")
      ->type_name("FILE");
  cli.app.add_option("--name", cli.options.name, "The header's namespace [controller]");
  cli.app.add_flag("--force", cli.options.force, "Export a run whose verdict is 'failed'");
  cli.app
      .add_option("--certificate", cli.options.certificate,
                  "A folder that emp_eval --certify wrote [the newest in RUN that fits]")
      ->type_name("FOLDER")
      ->check(CLI::ExistingDirectory);
  cli.app.add_flag("--library", cli.options.is_library,
                   "Compile it into the cache instead, and print what the Python package needs");
  return cli.run(argc, argv, emp::export_run);
}
