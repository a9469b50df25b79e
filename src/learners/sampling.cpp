#include "learners/sampling.hpp"

#include <numbers>

#include <ATen/ops/stack.h>

namespace emp {

BoxSampler::BoxSampler(const Box& box, const RandomStream& random, const at::TensorOptions& options)
    : bounds_(at::stack({to_tensor(box.lower), to_tensor(box.upper)}).to(options)),
      random_(random) {}

Tensor BoxSampler::draw(int64_t count, const Tensor& step) const {
  Tensor points = empty_as(bounds_, {count, bounds_.size(1)});
  with_scalar_of(points, [&]<class T> { run(launch_on(points, count), into<T>(points, step)); });
  return points;
}

// The bounds keep a float from rounding to ±1, where the inverse is infinite.
NormalSampler::NormalSampler(int64_t size, const RandomStream& random,
                             const at::TensorOptions& options)
    : uniform_(Box::cube(size, -0.999999, 0.999999), random, options) {}

Tensor NormalSampler::draw(int64_t count, const Tensor& step) const {
  return uniform_.draw(count, step).erfinv_().mul_(std::numbers::sqrt2);
}

Tensor draw_indices(int64_t count, int64_t end, const RandomStream& random, const Tensor& step) {
  Tensor indices = empty_as(step, count);
  run(launch_on(indices, count), Draw<int64_t>{.random = random,
                                               .step = step.data_ptr<int64_t>(),
                                               .end = end,
                                               .points = rows_of<int64_t>(indices)});
  return indices;
}

}  // namespace emp
