#include "learners/checkpoint.hpp"

#include <utility>

#include <ATen/ops/scalar_tensor.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "emp/config/config.hpp"
#include "emp/core/errors.hpp"

namespace emp {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LogRow, stage, step, seconds, figures)

namespace {

/// MessagePack keeps the NaN that a validation figure may be, and JSON would not.
Tensor pack(const TrainingLog& log) {
  std::string bytes;
  nlohmann::json::to_msgpack(log, bytes);
  return text_to_tensor(bytes);
}

}  // namespace

Checkpoint::Checkpoint(std::filesystem::path file, std::string config, double seconds_between_saves)
    : file_(std::move(file)),
      config_(std::move(config)),
      seconds_between_saves_(seconds_between_saves) {
  if (std::filesystem::exists(file_)) load();
}

void Checkpoint::load() {
  const TensorFile stored(file_, "a checkpoint", checkpoint_format_version);
  const std::vector<std::string> changes =
      Config::parse(stored.text("config"), file_.string())
          .differences(Config::parse(config_, "config"), /*counts_new_keys=*/false);
  if (!changes.empty()) {
    throw InputError(fmt::format("{} is from a run with other settings: {}", file_.string(),
                                 fmt::join(changes, ", ")));
  }
  earlier_seconds_ = stored.entry("seconds", at::kDouble).max().item<double>();
  try {
    log = nlohmann::json::from_msgpack(stored.text("log")).get<TrainingLog>();
  } catch (const nlohmann::json::exception&) {
    throw InputError(file_.string() + " is damaged: its log cannot be read");
  }
  for (const auto& [key, tensor] : stored.tensors()) {
    if (const std::size_t slash = key.find('/'); slash != std::string::npos)
      kept_[key.substr(0, slash)][key.substr(slash + 1)] = tensor;
  }
}

NamedTensors Checkpoint::recall(const std::string& name) const {
  const auto found = kept_.find(name);
  return found == kept_.end() ? NamedTensors() : found->second;
}

void Checkpoint::keep(const std::string& name, const NamedTensors& tensors) {
  if (file_.empty()) return;
  NamedTensors& copies = kept_[name] = {};
  for (const auto& [key, tensor] : tensors) copies[key] = tensor.detach().cpu().clone();
}

NamedTensors Checkpoint::remember(const std::string& name,
                                  const std::function<NamedTensors()>& work) {
  if (kept_.contains(name)) return recall(name);
  NamedTensors result = work();
  keep(name, result);
  save_if_due();
  return result;
}

void Checkpoint::save_if_due(const std::function<void()>& update) {
  const bool must_stop = is_cancelled();
  if (!file_.empty() && (must_stop || stopwatch_.seconds() - saved_at_ >= seconds_between_saves_)) {
    if (update) update();
    save();
  }
  if (must_stop) throw Cancelled();
}

void Checkpoint::save() {
  NamedTensors tensors{{"format_version", at::scalar_tensor(checkpoint_format_version, at::kLong)},
                       {"config", text_to_tensor(config_)},
                       {"seconds", at::scalar_tensor(seconds(), at::kDouble)},
                       {"log", pack(log)}};
  for (const auto& [name, group] : kept_) {
    for (const auto& [key, tensor] : group) tensors[fmt::format("{}/{}", name, key)] = tensor;
  }
  save_tensors(file_, tensors);
  saved_at_ = stopwatch_.seconds();
}

}  // namespace emp
