#include "learners/value_network_kernels.hpp"

namespace emp {

template <class T>
void run(const Launch& launch, const Scaling<T>& scaling, ScalingPass pass, Rows<const T> source,
         Rows<T> target) {
  constexpr int grain = 64;
  switch (pass) {
    case ScalingPass::encode:
      return for_each_row(launch, grain,
                          ScalingRow<T, ScalingPass::encode>{scaling, source, target});
    case ScalingPass::add_jets:
      return for_each_row(launch, grain,
                          ScalingRow<T, ScalingPass::add_jets>{scaling, source, target});
    case ScalingPass::pull_back:
      return for_each_row(launch, grain,
                          ScalingRow<T, ScalingPass::pull_back>{scaling, source, target});
  }
}

template void run(const Launch&, const Scaling<float>&, ScalingPass, Rows<const float>,
                  Rows<float>);
template void run(const Launch&, const Scaling<double>&, ScalingPass, Rows<const double>,
                  Rows<double>);

}  // namespace emp
