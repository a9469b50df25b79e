#pragma once

#include "emp/core/rows.hpp"

namespace emp::stand_in {

/// Leaves the numbers as they are, unless the compiler has dropped a designator.
void pass_through_a_designator(const Launch& launch, float* numbers);

}  // namespace emp::stand_in
