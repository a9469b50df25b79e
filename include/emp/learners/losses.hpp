#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "emp/core/tensors.hpp"

namespace emp {

/// The tensors of one training step, by name.
class Batch {
 public:
  void add(std::string name, Tensor tensor) { tensors_[std::move(name)] = std::move(tensor); }
  bool has(std::string_view name) const { return tensors_.contains(name); }

  /// Throws if there is no such tensor, and lists those that there are.
  const Tensor& operator[](std::string_view name) const;

  auto begin() const { return tensors_.begin(); }
  auto end() const { return tensors_.end(); }
  bool empty() const { return tensors_.empty(); }

 private:
  std::map<std::string, Tensor, std::less<>> tensors_;
};

/// A batch cut into parts by its rows. One thread makes a part and takes its gradient, while that
/// is in cache.
using Minibatches = std::vector<std::function<Batch()>>;

/// One named part of a training objective.
struct LossTerm {
  std::string name;
  double weight = 1;
  /// The error of each player at each row: [P, N], or [P, N, parts] whose parts add up.
  std::function<Tensor(const Batch&)> errors;
};

/// How a term's errors combine over rows, before its weight.
enum class Reduction : std::uint8_t { mean, sum };

}  // namespace emp
