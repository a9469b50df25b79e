// nvcc's front end drops these designators when it writes out the host's code, and would set `a`.

#include "stand_in/designator_kernels.hpp"

namespace emp::stand_in {
namespace {

struct Pair {
  float a = 0;
  float b = 0;
};

template <class T>
struct Designate {
  T* target;

  EMP_HD void operator()(int64_t row) const {
    const T x = target[row];
    Pair pair;
    pair = {.b = x};
    target[row] = pair.b - pair.a;
  }
};

}  // namespace

void pass_through_a_designator(const Launch& launch, float* numbers) {
  for_each_row(launch, 1, Designate<float>{numbers});
}

}  // namespace emp::stand_in
