#include "sim/sweep_kernels.hpp"

#include "sim/newton_step.hpp"

namespace emp {
namespace {

template <class T>
struct SweepRow : Sweep<T> {
  EMP_HD void operator()(int64_t trajectory) const {
    const int64_t last = this->periods * this->trajectories + trajectory;
    for (int player = 0; player < this->layout.players; ++player) {
      for (int i = 0; i < jet::gradient + this->layout.states; ++i)
        this->cost_to_go(player, last)[i] = this->terminal_costs(player, trajectory)[i];
      for (int64_t node = last - this->trajectories; node >= 0; node -= this->trajectories)
        step_cost(player, node);
      if (this->worst_constraint.data == nullptr) continue;
      clear(this->worst_constraint(player, last));
      this->worst_constraint(player, last)[jet::value] =
          *this->terminal_constraints(player, trajectory);
      for (int64_t node = last - this->trajectories; node >= 0; node -= this->trajectories)
        step_constraint(player, node);
    }
    if (this->newton.controls == 0) return;
    NewtonStep<T> step(*this, trajectory);
    for (int64_t node = last - this->trajectories; node >= 0; node -= this->trajectories)
      step(node);
    if (this->newton.decrements.data != nullptr)
      *this->newton.decrements[trajectory] = static_cast<T>(step.decrement());
  }

  EMP_HD void step_cost(int player, int64_t node) const {
    T* here = this->cost_to_go(player, node);
    carry_back(node, this->cost_to_go(player, node + this->trajectories), here);
    add_outcome(node, this->layout.running_cost(player), 1, here);
    if (this->multiplier == Multiplier::smooth) {
      add_outcome(node, this->layout.penalty(player), this->penalty_weight(), here);
    } else if (const int worst = this->layout.worst_constraint(player);
               this->outcomes[node][worst] > 0) {
      add_gradient(node, worst, this->jump, here);
    }
  }

  EMP_HD void step_constraint(int player, int64_t node) const {
    const int worst = this->layout.worst_constraint(player);
    const T* next = this->worst_constraint(player, node + this->trajectories);
    T* here = this->worst_constraint(player, node);
    if (this->outcomes[node][worst] < next[jet::value]) {
      carry_back(node, next, here);
    } else {
      clear(here);
      add_outcome(node, worst, 1, here);
    }
  }

  /// The next node's jet as a function of this node's state.
  EMP_HD void carry_back(int64_t node, const T* next, T* here) const {
    clear(here);
    here[jet::value] = next[jet::value];
    for (int i = 0; i < this->layout.states; ++i)
      add_gradient(node, i, next[jet::gradient + i], here);
  }

  EMP_HD void clear(T* target) const {
    for (int i = 0; i < jet::gradient + this->layout.states; ++i) target[i] = 0;
  }

  EMP_HD void add_outcome(int64_t node, int outcome, T weight, T* target) const {
    target[jet::value] += weight * this->outcomes[node][outcome];
    add_gradient(node, outcome, weight, target);
  }

  EMP_HD void add_gradient(int64_t node, int outcome, T weight, T* __restrict target) const {
    const int states = this->layout.states;
    const T* gradient = this->slopes(node, outcome);
    for (int j = 0; j < states; ++j) target[jet::gradient + j] += weight * gradient[j];
  }
};

}  // namespace

template <class T>
void run(const Launch& launch, const Sweep<T>& sweep) {
  for_each_row(launch, 1, SweepRow<T>{sweep});
}

template void run(const Launch&, const Sweep<float>&);
template void run(const Launch&, const Sweep<double>&);

}  // namespace emp
