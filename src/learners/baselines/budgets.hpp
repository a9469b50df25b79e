#pragma once

/// The budget z of the epigraph form, as EPIML and EPPO use it.

#include <functional>

#include "learners/encoder.hpp"

namespace emp {

inline BudgetRange scaled(const BudgetRange& range, double scale) {
  return {range[0] * scale, range[1] * scale};
}

/// The states with each player's budget [P, N] after them, for an Encoder with budgets.
States with_budgets(const States& at, const Tensor& budgets);

/// Each player's least budget [P, N] at which `excess` is not positive, by bisection. It is the
/// range's lower end if that is safe, and its upper end if nothing is.
Tensor least_budgets(const States& at, const BudgetRange& range,
                     const std::function<Tensor(const States&)>& excess);

}  // namespace emp
