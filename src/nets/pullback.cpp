#include "nets/pullback.hpp"

#include <utility>

#include <torch/csrc/autograd/function.h>
#include <torch/csrc/autograd/functions/utils.h>

namespace emp {
namespace {

namespace autograd = torch::autograd;

class PullbackNode final : public autograd::Node {
 public:
  explicit PullbackNode(std::function<std::vector<Tensor>(const Tensor&)> pullback)
      : pullback_(std::move(pullback)) {}

  void release_variables() override { pullback_ = nullptr; }

 protected:
  autograd::variable_list apply(autograd::variable_list&& gradients) override {
    TORCH_CHECK(pullback_, "backward was called twice without retain_graph");
    if (!gradients[0].defined()) return autograd::variable_list(num_outputs());
    return pullback_(gradients[0].contiguous());
  }

 private:
  std::function<std::vector<Tensor>(const Tensor&)> pullback_;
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

void attach_pullback(const Tensor& output, const std::vector<Tensor>& inputs,
                     std::function<std::vector<Tensor>(const Tensor&)> pullback) {
  const auto node = make_node<PullbackNode>(std::move(pullback));
  node->set_next_edges(autograd::collect_next_edges(inputs));
  autograd::set_history(output, node);
}

void attach_pullback(const Tensor& output, const Tensor& input,
                     std::function<Tensor(const Tensor&)> pullback) {
  attach_pullback(output, std::vector{input},
                  [pullback = std::move(pullback)](const Tensor& by_output) {
                    return std::vector{pullback(by_output)};
                  });
}

}  // namespace emp
