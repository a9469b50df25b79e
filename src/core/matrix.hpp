#pragma once

#include <Eigen/Core>

namespace emp {

/// Row-major, like tensors and the games' Jacobians.
using RowMatrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

}  // namespace emp
