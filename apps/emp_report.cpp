#include "cli.hpp"

int main(int argc, char** argv) {
  emp::CommandLine cli("emp_report", "Writes one page and one CSV file that compare runs.");
  cli.app.add_option("runs", cli.options.runs, "Output folders of the other apps")
      ->required()
      ->check(CLI::ExistingDirectory);
  cli.app
      .add_option("--by", cli.options.by,
                  "A setting to name the columns by; may be repeated [whatever differs]")
      ->type_name("SECTION.KEY")
      ->allow_extra_args(false);
  cli.add_out();
  return cli.run(argc, argv, emp::compare_runs);
}
