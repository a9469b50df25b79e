#include <fmt/format.h>
#include <fmt/ranges.h>

#include "commands/command_support.hpp"
#include "core/files.hpp"
#include "deploy/export.hpp"
#include "emp/core/errors.hpp"
#include "run/model_file.hpp"

namespace emp {

namespace fs = std::filesystem;

namespace {

/// Why the folder holds no certificate for the run with that config and model, or else nothing.
std::string certificate_fault(const fs::path& folder, const Config& own, const std::string& model) {
  if (!fs::exists(folder / "metrics.json")) return "it has no metrics.json";
  const Json metrics = read_json(folder / "metrics.json");
  if (!metrics.contains("certificate")) return "it was not written with --certify";
  if (metrics.value("model", "") != model) return "it is for another model";
  if (metrics.contains("filter") || metrics["certificate"].value("controller", "") == "network")
    return "it is for another controller";
  std::vector<std::string> changes = Config::read(folder / "config.yaml").differences(own, false);
  std::erase_if(changes, [&](const std::string& key) {
    if (key.starts_with("game.")) return own.find(key) == nullptr && key == "game.receding";
    return !key.starts_with("control.") && !key.starts_with("reach.") &&
           !key.starts_with("evaluation.lookahead.") && key != "evaluation.control_period";
  });
  return changes.empty() ? "" : fmt::format("it has other settings: {}", fmt::join(changes, ", "));
}

Json find_certificate(const CommandOptions& options) {
  const Config own = Config::read(options.run / "config.yaml");
  const std::string model = hash_of_model(options.run);
  fs::path chosen = options.certificate;
  if (!chosen.empty()) {
    if (const std::string fault = certificate_fault(chosen, own, model); !fault.empty())
      throw InputError(
          fmt::format("--certificate: {} does not serve, because {}", chosen.string(), fault));
  } else {
    std::vector folders{options.run};
    std::ranges::copy(fs::directory_iterator(options.run), std::back_inserter(folders));
    std::erase_if(folders, [&](const fs::path& folder) {
      return !certificate_fault(folder, own, model).empty();
    });
    if (folders.empty()) return {};
    chosen = std::ranges::max(folders, {}, [](const fs::path& folder) {
      return fs::last_write_time(folder / "metrics.json");
    });
  }
  return read_json(chosen / "metrics.json")["certificate"];
}

}  // namespace

CommandResult export_run(const CommandOptions& options) {
  const fs::path file = options.out.empty() ? options.run / "controller.hpp" : options.out;
  if (fs::exists(file) && !options.is_library)
    throw InputError(file.string() +
                     " already exists, and is never overwritten. Choose another --out");
  const StoredRun run = StoredRun::load(options.run);
  const Json certificate = find_certificate(options);
  if (options.is_library) return {export_library(run, certificate).dump() + "\n"};
  const std::string header = export_header(run, options.name, certificate);
  if (const Verdict verdict = stored_verdict(options.run);
      verdict.status() == Verdict::Status::failed && !options.force) {
    throw InputError(
        fmt::format("the verdict of {} is 'failed'. {} To export it anyway, add --force",
                    options.run.string(), verdict.reasons.front().finding));
  }
  if (file.has_parent_path()) fs::create_directories(file.parent_path());
  write_file(file, header);
  return {fmt::format("Wrote {}, {}.\n", file.string(),
                      certificate.is_null() ? "without a certificate. emp_eval --certify makes one"
                                            : "with the run's certificate")};
}

}  // namespace emp
