#include <fmt/format.h>

#include "commands/command_support.hpp"
#include "core/files.hpp"
#include "deploy/export.hpp"
#include "emp/core/errors.hpp"

namespace emp {

namespace fs = std::filesystem;

CommandResult export_run(const CommandOptions& options) {
  const fs::path file = options.out.empty() ? options.run / "controller.hpp" : options.out;
  if (fs::exists(file))
    throw InputError(file.string() +
                     " already exists, and is never overwritten. Choose another --out");
  const std::string header = export_header(StoredRun::load(options.run), options.name);
  if (const Verdict verdict = stored_verdict(options.run);
      verdict.status() == Verdict::Status::failed && !options.force) {
    throw InputError(
        fmt::format("the verdict of {} is 'failed'. {} To export it anyway, add --force",
                    options.run.string(), verdict.reasons.front().finding));
  }
  if (file.has_parent_path()) fs::create_directories(file.parent_path());
  write_file(file, header);
  return {fmt::format("Wrote {}. It holds the network controller, without the look-ahead.\n",
                      file.string())};
}

}  // namespace emp
