#include "nets/multi_mlp.hpp"

#include <ATen/ops/stack.h>

namespace emp {

MultiMlp::MultiMlp(int64_t outputs, const MlpShape& shape, Backend backend,
                   const RandomStream& random, const at::TensorOptions& options) {
  for (int64_t i = 0; i < outputs; ++i)
    heads_.emplace_back(shape, backend, random.fork(i), options);
}

Tensor MultiMlp::jets(const Tensor& inputs) const {
  if (heads_.size() == 1) return heads_[0].jets(inputs).unsqueeze(1);
  std::vector<Tensor> jets;
  jets.reserve(heads_.size());
  for (const Mlp& head : heads_) jets.push_back(head.jets(inputs));
  return at::stack(jets, 1);
}

Tensor MultiMlp::values(const Tensor& inputs) const { return jets(inputs).select(2, 0); }

MultiMlp MultiMlp::frozen() const {
  MultiMlp copy = *this;
  for (Mlp& head : copy.heads_) head = head.frozen();
  return copy;
}

std::vector<Mlp> join(std::initializer_list<std::vector<Mlp>> lists) {
  std::vector<Mlp> all;
  for (const std::vector<Mlp>& list : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

}  // namespace emp
