#pragma once

#include "report/summary.hpp"

namespace emp {

/// What a general-sum training or evaluation found, from the content of `metrics.json`.
Summary summarise_run(const Json& metrics);

/// The same for `emp_solve`.
Summary summarise_solutions(const Json& metrics);

}  // namespace emp
