#include "learners/clock_kernels.hpp"

namespace emp {
namespace {

template <class T>
struct TickRow : Tick<T> {
  CrewPlan crew_plan;

  EMP_HD void operator()(int64_t /*row*/, const Crew& crew) const {
    const int64_t step = this->counts[0];
    crew.each(static_cast<int>(this->log.stride),
              [&](int i) { this->log[step][i] = this->figures[i]; });
    crew.each(static_cast<int>(this->table.stride),
              [&](int i) { this->now[i] = this->table[step + this->steps][i]; });
    crew.each(2, [&](int i) { this->counts[i] += this->steps; });
  }
};

}  // namespace

template <class T>
void run(const Launch& launch, const Tick<T>& tick) {
  for_each_row(launch, 1, TickRow<T>{tick});
}

template void run(const Launch&, const Tick<float>&);
template void run(const Launch&, const Tick<double>&);

}  // namespace emp
