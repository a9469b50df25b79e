#pragma once

#include "report/summary.hpp"

namespace emp {

/// From the `reach` entry of a run's metrics.
std::vector<Summary::Table> reach_tables(const Json& score);

/// For a certificate against opponents.
Summary::Table worst_case_table(const Json& certificate);

}  // namespace emp
