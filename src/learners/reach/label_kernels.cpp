#include "learners/reach/label_kernels.hpp"

#include "emp/games/queries.hpp"

namespace emp {
namespace {

struct GapSweepRow : GapSweep {
  EMP_HD void operator()(int64_t play) const {
    const auto length = static_cast<int>(*lengths[play]);
    int64_t node = length * plays + play;
    for (int i = 0; i < jet::gradient + states; ++i) labels[node][i] = gap_jets[node][i];
    for (node -= plays; node >= 0; node -= plays) label(node);
  }

  EMP_HD void label(int64_t node) const {
    const int64_t next = node + plays;
    const bool is_least = *period_gaps[node] <= labels[next][jet::value];
    const float* later = is_least ? gap_jets[next] : labels[next];
    const float share = is_least ? share_of_first(node) : 0;
    float* own = labels[node];
    own[jet::value] = is_least ? *period_gaps[node] : later[jet::value];
    own[jet::time] = 0;
    for (int i = 0; i < states; ++i) {
      float carried = 0;
      for (int j = 0; j < states; ++j)
        carried += jacobians[node][j * states + i] * later[jet::gradient + j];
      own[jet::gradient + i] = carried + share * (gap_jets[node][jet::gradient + i] - carried);
    }
    // Until the least gap is met, the value stays the same along the play.
    own[jet::time] = share == 1 ? gap_jets[node][jet::time] : -rate(own, node);
  }

  /// How much of the period's least gap moves with its first node. Between the nodes the gap has no
  /// rate at its least, even at a corner, and that fixes the mixture.
  EMP_HD float share_of_first(int64_t node) const {
    const float* first = gap_jets[node];
    const float* last = gap_jets[node + plays];
    const float falling = -rate(first, node);
    const float rising = rate(last, node);
    if (falling > 0 && rising > 0) return rising / (falling + rising);
    return first[jet::value] <= last[jet::value] ? 1 : 0;
  }

  EMP_HD float rate(const float* jet, int64_t node) const {
    float change = 0;
    for (int i = 0; i < states; ++i)
      change += jet[jet::gradient + i] * (points[node + plays][i] - points[node][i]);
    return jet[jet::time] + change / period;
  }
};

}  // namespace

void run(const Launch& launch, const GapSweep& sweep) {
  for_each_row(launch, 16, GapSweepRow{sweep});
}

}  // namespace emp
