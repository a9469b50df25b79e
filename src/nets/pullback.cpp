#include "nets/pullback.hpp"

#include <algorithm>
#include <utility>

#include <torch/csrc/autograd/function.h>
#include <torch/csrc/autograd/functions/utils.h>

namespace emp {
namespace {

namespace autograd = torch::autograd;

using Pullback = std::function<std::vector<Tensor>(const std::vector<Tensor>&)>;

class PullbackNode final : public autograd::Node {
 public:
  explicit PullbackNode(Pullback pullback) : pullback_(std::move(pullback)) {}

  void release_variables() override { pullback_ = nullptr; }

 protected:
  autograd::variable_list apply(autograd::variable_list&& gradients) override {
    TORCH_CHECK(pullback_, "backward was called twice without retain_graph");
    if (std::ranges::none_of(gradients, &Tensor::defined))
      return autograd::variable_list(num_outputs());
    for (Tensor& gradient : gradients) {
      if (gradient.defined()) gradient = gradient.contiguous();
    }
    return pullback_(gradients);
  }

 private:
  Pullback pullback_;
};

/// The CPU's LibTorch holds nodes by c10::intrusive_ptr, and the CUDA one by std::shared_ptr.
template <class Node, class... Arguments>
auto make_node(Arguments&&... arguments) {
  if constexpr (std::derived_from<Node, c10::intrusive_ptr_target>) {
    return c10::make_intrusive<Node>(std::forward<Arguments>(arguments)...);
  } else {
    return std::make_shared<Node>(std::forward<Arguments>(arguments)...);
  }
}

}  // namespace

bool is_tracked(const Tensor& input) {
  return c10::GradMode::is_enabled() && input.requires_grad();
}

void attach_pullback(const std::vector<Tensor>& outputs, const std::vector<Tensor>& inputs,
                     Pullback pullback) {
  const auto node = make_node<PullbackNode>(std::move(pullback));
  node->set_next_edges(autograd::collect_next_edges(inputs));
  autograd::set_history(outputs, node);
}

void attach_pullback(const Tensor& output, const std::vector<Tensor>& inputs,
                     std::function<std::vector<Tensor>(const Tensor&)> pullback) {
  attach_pullback(std::vector{output}, inputs,
                  [pullback = std::move(pullback)](const std::vector<Tensor>& by_outputs) {
                    return pullback(by_outputs[0]);
                  });
}

void attach_pullback(const Tensor& output, const Tensor& input,
                     std::function<Tensor(const Tensor&)> pullback) {
  attach_pullback(output, std::vector{input},
                  [pullback = std::move(pullback)](const Tensor& by_output) {
                    return std::vector{pullback(by_output)};
                  });
}

}  // namespace emp
