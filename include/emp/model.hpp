#pragma once

/// A trained model, for a control loop or an analysis.
///
///     const emp::TrainedModel model("runs/case1-emp-fast-seed0");
///     const emp::Answer answer = model.query(/*player=*/0, /*time=*/0.0, state);
///     if (answer.status == emp::QueryStatus::ok) apply(answer.controls);
///
/// Those controls are the network's alone. The usual mistake is to expect the look-ahead's safety
/// from them: for that, see `emp/controller.hpp`.

#include "emp/core/errors.hpp"
#include "emp/deploy/trained_model.hpp"
