#pragma once

#include <optional>

#include "core/registry.hpp"
#include "emp/sim/controller.hpp"

namespace emp {

struct Evaluator;

/// A way to play a trained policy. Every one that is registered is scored.
struct ControllerEntry {
  const char* meaning;  ///< For the reports.
  /// For one batch of plays. `seat` is the player whose controls are used, if not all are.
  std::unique_ptr<Controller> (*make)(const Evaluator&, const Policy&, std::optional<int> seat);
};

using Controllers = Registry<ControllerEntry>;
using ControllerKind = std::string;  ///< A name in that registry.

/// The policy itself, which is what a verdict weighs.
inline constexpr const char* network_alone = "network";

}  // namespace emp
