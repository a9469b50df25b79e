#include "solvers/staircase.hpp"

#include <utility>

namespace emp {

void StaircaseSolver::start(int size, int given) {
  size_ = size;
  given_ = given;
  used_ = 0;
}

StaircaseSolver::Block& StaircaseSolver::next_block(Eigen::Index new_rows, Eigen::Index columns) {
  if (std::cmp_equal(used_, blocks_.size())) blocks_.emplace_back();
  Block& block = blocks_[used_];
  block.factors.setZero(given_ + new_rows, columns);
  auto carried = block.factors.topLeftCorner(given_, size_);
  if (used_ == 0) {
    carried.setIdentity();
  } else {
    carried = blocks_[used_ - 1].factors.bottomRightCorner(given_, size_);
  }
  ++used_;
  return block;
}

void StaircaseSolver::add_interval(const RowMatrix& a, const RowMatrix& b) {
  Block& block = next_block(size_, Eigen::Index{2} * size_);
  block.factors.bottomRows(size_) << a, b;
  eliminate(block);
}

void StaircaseSolver::close(const RowMatrix& c) {
  Block& block = next_block(c.rows(), size_);
  block.factors.bottomRows(c.rows()) = c;
  eliminate(block);
}

void StaircaseSolver::eliminate(Block& block) const {
  RowMatrix& m = block.factors;
  block.pivots.resize(size_);
  for (int j = 0; j < size_; ++j) {
    m.col(j).tail(m.rows() - j).cwiseAbs().maxCoeff(&block.pivots[j]);
    block.pivots[j] += j;
    m.row(j).swap(m.row(block.pivots[j]));
    const Eigen::Index rest = m.cols() - j - 1;
    for (Eigen::Index i = j + 1; i < m.rows(); ++i) {
      if (m(i, j) == 0) continue;
      m(i, j) /= m(j, j);
      m.row(i).tail(rest) -= m(i, j) * m.row(j).tail(rest);
    }
  }
}

Eigen::MatrixXd StaircaseSolver::solve(const Eigen::MatrixXd& residuals) const {
  Eigen::MatrixXd solution(size_, used_);
  Eigen::VectorXd side = Eigen::VectorXd::Zero(given_ + size_);
  for (int k = 0; k < used_; ++k) {
    const auto& [factors, pivots] = blocks_[k];
    side.head(given_) = side.tail(given_).eval();
    side.tail(size_) = residuals.col(k);
    for (int j = 0; j < size_; ++j) std::swap(side[j], side[pivots[j]]);
    for (Eigen::Index i = 1; i < factors.rows(); ++i) {
      const Eigen::Index known = std::min<Eigen::Index>(i, size_);
      side[i] -= factors.row(i).head(known).dot(side.head(known));
    }
    solution.col(k) = side.head(size_);
  }
  for (int k = used_ - 1; k >= 0; --k) {
    const RowMatrix& factors = blocks_[k].factors;
    if (k + 1 < used_)
      solution.col(k).noalias() -= factors.topRightCorner(size_, size_) * solution.col(k + 1);
    factors.topLeftCorner(size_, size_)
        .triangularView<Eigen::Upper>()
        .solveInPlace(solution.col(k));
  }
  return solution;
}

}  // namespace emp
