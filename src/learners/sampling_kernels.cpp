#include "learners/sampling_kernels.hpp"

namespace emp {
namespace {

template <class T>
struct DrawRow {
  Draw<T> draw;

  EMP_HD void operator()(int64_t row) const {
    const RandomStream random = draw.random.fork(*draw.step);
    const bool has_bounds = draw.bounds.data != nullptr;
    for (int i = 0; i < draw.size; ++i) {
      const auto lower = static_cast<double>(has_bounds ? draw.bounds[0][i] : 0);
      const auto upper =
          has_bounds ? static_cast<double>(draw.bounds[1][i]) : static_cast<double>(draw.end);
      draw.points[row][i] = static_cast<T>(random.uniform(row * draw.size + i, lower, upper));
    }
  }
};

}  // namespace

template <class T>
void run(const Launch& launch, const Draw<T>& draw) {
  for_each_row(launch, 1024, DrawRow<T>{draw});
}

template void run(const Launch&, const Draw<float>&);
template void run(const Launch&, const Draw<double>&);
template void run(const Launch&, const Draw<int64_t>&);

}  // namespace emp
