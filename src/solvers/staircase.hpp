#pragma once

#include <vector>

#include "core/matrix.hpp"

namespace emp {

/// Gaussian elimination with row pivoting for the linear systems of collocation:
///
///     the first `given` entries of s₀ are zero,   Aₖ sₖ + Bₖ sₖ₊₁ = rₖ,   C s_K = r_K
///
/// Each block passes `given` rows on to the next, so the cost is linear in K. Unlike shooting, it
/// is stable when the equations have growing modes, as costates always do.
class StaircaseSolver {
 public:
  /// Forgets the last system.
  void start(int size, int given);
  void add_interval(const RowMatrix& a, const RowMatrix& b);
  void close(const RowMatrix& c);

  /// The right-hand sides and the solution have a column for each node. r_K heads its column.
  Eigen::MatrixXd solve(const Eigen::MatrixXd& residuals) const;

 private:
  struct Block {
    RowMatrix factors;  // L below the diagonal, and U from it on.
    std::vector<int> pivots;
  };

  Block& next_block(Eigen::Index new_rows, Eigen::Index columns);
  void eliminate(Block& block) const;

  int size_ = 0;
  int given_ = 0;
  int used_ = 0;
  std::vector<Block> blocks_;
};

}  // namespace emp
