#include "learners/value_network_kernels.hpp"

namespace emp {
namespace {

template <class T, ScalingPass Pass>
struct FunctionRow : ScalingRows<T> {
  EMP_HD void operator()(int64_t row) const {
    ScalingRow<T, Pass> own{this->scaling};
    // Faster than divisions.
    int function = 0;
    int player = 0;
    int64_t point = row;
    for (; point >= own.scaling.points; point -= own.scaling.points) ++player;
    for (; player >= own.scaling.players; player -= own.scaling.players) ++function;
    const auto& [scale, scale_rate, jets, is_blank] = this->functions[function];
    own.scaling.scale = scale;
    own.scaling.scale_rate = scale_rate;
    const int64_t place = player * own.scaling.points + point;
    if constexpr (Pass == ScalingPass::encode) {
      own.encode(player, point, this->mlp[row]);
    } else if constexpr (Pass == ScalingPass::add_jets) {
      for (int i = 0; is_blank && i < jets.stride; ++i) jets[place][i] = 0;
      own.map_jet(player, point, this->mlp[row], jets[place]);
    } else {
      own.map_jet(player, point, jets[place], this->mlp[row]);
    }
  }
};

}  // namespace

template <class T>
void run(const Launch& launch, const ScalingRows<T>& rows, ScalingPass pass) {
  constexpr int grain = 64;
  switch (pass) {
    case ScalingPass::encode:
      return for_each_row(launch, grain, FunctionRow<T, ScalingPass::encode>{rows});
    case ScalingPass::add_jets:
      return for_each_row(launch, grain, FunctionRow<T, ScalingPass::add_jets>{rows});
    case ScalingPass::pull_back:
      return for_each_row(launch, grain, FunctionRow<T, ScalingPass::pull_back>{rows});
  }
}

template void run(const Launch&, const ScalingRows<float>&, ScalingPass);
template void run(const Launch&, const ScalingRows<double>&, ScalingPass);

}  // namespace emp
