#include "learners/sampling_kernels.hpp"

namespace emp {

template <class T>
void run(const Launch& launch, const Draw<T>& draw) {
  for_each_row(launch, 1024, draw);
}

template void run(const Launch&, const Draw<float>&);
template void run(const Launch&, const Draw<double>&);
template void run(const Launch&, const Draw<int64_t>&);

}  // namespace emp
