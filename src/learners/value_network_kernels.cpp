#include "learners/value_network_kernels.hpp"

#include <cmath>

namespace emp {
namespace {

template <class T, FramePass Pass>
struct FrameRow {
  Frame<T> frame;
  Rows<const T> source;
  Rows<T> target;

  EMP_HD void operator()(int64_t row) const {
    const int player = row < frame.points ? 0 : 1;
    const int64_t point = row - player * frame.points;
    const T time = *frame.at.times[point];
    const T* state = frame.at.states[point];
    const T scale = frame.scale + frame.scale_rate * time;
    const T* __restrict in = source[row];
    T* __restrict out = target[row];

    if constexpr (Pass == FramePass::add_jets) {
      out[jet::value] += scale * in[0];
      out[jet::time] += frame.scale_rate * in[0];
    } else if constexpr (Pass == FramePass::pull_back) {
      out[0] = scale * in[jet::value] + frame.scale_rate * in[jet::time];
    }
    for (int input = 0; input < frame.inputs; ++input) {
      const T* recipe = frame.features(player, input);
      const int slot = static_cast<int>(recipe[feature::slot]);
      const bool is_sine = recipe[feature::is_sine] != 0;
      const auto argument = [&] {
        return recipe[feature::scale] * (slot == jet::time ? time : state[slot - jet::gradient]) +
               recipe[feature::offset];
      };
      if constexpr (Pass == FramePass::encode) {
        out[input] = is_sine ? std::sin(argument()) : argument();
      } else {
        const T slope = scale * recipe[feature::scale] * (is_sine ? std::cos(argument()) : 1);
        if constexpr (Pass == FramePass::add_jets) {
          out[slot] += slope * in[1 + input];
        } else {
          out[1 + input] = slope * in[slot];
        }
      }
    }
  }
};

}  // namespace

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
