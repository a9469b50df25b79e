#include "learners/value_network_kernels.hpp"

namespace emp {

template <class T>
void run(const Launch& launch, const Frame<T>& frame, FramePass pass, Rows<const T> source,
         Rows<T> target) {
  constexpr int grain = 64;
  switch (pass) {
    case FramePass::encode:
      return for_each_row(launch, grain, FrameRow<T, FramePass::encode>{frame, source, target});
    case FramePass::add_jets:
      return for_each_row(launch, grain, FrameRow<T, FramePass::add_jets>{frame, source, target});
    case FramePass::pull_back:
      return for_each_row(launch, grain, FrameRow<T, FramePass::pull_back>{frame, source, target});
  }
}

template void run(const Launch&, const Frame<float>&, FramePass, Rows<const float>, Rows<float>);
template void run(const Launch&, const Frame<double>&, FramePass, Rows<const double>, Rows<double>);

}  // namespace emp
