#include "learners/clock.hpp"

#include <algorithm>
#include <cmath>

#include <ATen/ops/ones.h>
#include <ATen/ops/zeros.h>

#include "learners/clock_kernels.hpp"

namespace emp {
namespace {

constexpr int num_values = 3;

double ramp(int step, int length) { return step < length ? static_cast<double>(step) / length : 1; }

}  // namespace

ScheduleClock::ScheduleClock(const at::TensorOptions& options)
    : now_(at::ones({1, num_values}, options)), steps_(at::zeros(2, options.dtype(at::kLong))) {}

void ScheduleClock::start(const Schedule& schedule) {
  std::vector<double> table;
  for (int step = 0; step <= schedule.steps; ++step) {
    const double rate =
        std::lerp(schedule.learning_rate, schedule.final_learning_rate, ramp(step, schedule.steps));
    table.insert(
        table.end(),
        {rate * ramp(step + 1, schedule.warmup_steps), ramp(step + 1, schedule.window_steps),
         std::pow(schedule.first_penalty, 1 - ramp(step, schedule.penalty_steps))});
  }
  table_ = to_tensor(table, {-1, num_values}).to(now_.options());
  steps_[0].zero_();
  now_.copy_(table_[0]);
}

void ScheduleClock::tick(int steps, const Tensor& figures, const Tensor& log) {
  TORCH_CHECK(steps >= 0 && steps < table_.size(0), "the schedule has no step ", steps);
  const Tensor dense = figures.defined() ? figures.to(now_.options()).contiguous() : figures;
  with_scalar_of(now_, [&]<class T> {
    run(launch_on(now_, 1),
        Tick<T>{steps, steps_.data_ptr<int64_t>(), rows_of<const T>(table_), now_.data_ptr<T>(),
                rows_of<const T>(dense).data, rows_of<T>(log)});
  });
}

}  // namespace emp
