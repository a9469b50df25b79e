#include "sim/sweep_kernels.hpp"

#include "sim/newton_step.hpp"

namespace emp {
namespace {

template <class T>
struct SweepRow : Sweep<T> {
  EMP_HD void operator()(int64_t trajectory, const Crew& crew) const {
    const int64_t last = this->periods * this->trajectories + trajectory;
    crew.each(this->layout.players, jet::gradient + this->layout.states, [&](int player, int slot) {
      this->cost_to_go(player, last)[slot] = this->terminal_costs(player, trajectory)[slot];
    });
    if (this->worst_constraint.data != nullptr) hold_controls(trajectory, last, crew);
    if (this->newton.controls == 0) return;
    const NewtonStep<T> step(*this, trajectory, crew);
    for (int64_t node = last - this->trajectories; node >= 0; node -= this->trajectories)
      step(node);
    if (this->newton.decrements.data != nullptr)
      crew.once([&] { *this->newton.decrements[trajectory] = static_cast<T>(step.decrement()); });
  }

  EMP_HD void hold_controls(int64_t trajectory, int64_t last, const Crew& crew) const {
    const int players = this->layout.players;
    const int size = jet::gradient + this->layout.states;
    crew.each(players, size, [&](int player, int slot) {
      this->worst_constraint(player, last)[slot] =
          slot == jet::value ? *this->terminal_constraints(player, trajectory) : 0;
    });
    for (int64_t node = last - this->trajectories; node >= 0; node -= this->trajectories) {
      crew.each(2 * players, size, [&](int task, int slot) {
        const int player = task < players ? task : task - players;
        if (task < players) {
          this->cost_to_go(player, node)[slot] = cost(player, node, slot);
        } else {
          this->worst_constraint(player, node)[slot] = worst(player, node, slot);
        }
      });
    }
  }

  // Each of the next four is one entry of a jet at the node.

  EMP_HD T cost(int player, int64_t node, int slot) const {
    const T sum = carried_back(node, this->cost_to_go(player, node + this->trajectories), slot) +
                  outcome(node, this->layout.running_cost(player), slot);
    if (this->multiplier == Multiplier::smooth)
      return sum + this->penalty_weight() * outcome(node, this->layout.penalty(player), slot);
    const int constraint = this->layout.worst_constraint(player);
    const bool jumps = slot != jet::value && this->outcomes[node][constraint] > 0;
    return jumps ? sum + this->jump * outcome(node, constraint, slot) : sum;
  }

  EMP_HD T worst(int player, int64_t node, int slot) const {
    const int constraint = this->layout.worst_constraint(player);
    const T* next = this->worst_constraint(player, node + this->trajectories);
    return this->outcomes[node][constraint] < next[jet::value] ? carried_back(node, next, slot)
                                                               : outcome(node, constraint, slot);
  }

  /// The next node's jet as a function of this node's state.
  EMP_HD T carried_back(int64_t node, const T* next, int slot) const {
    if (slot < jet::gradient) return slot == jet::value ? next[jet::value] : 0;
    T sum = 0;
    for (int i = 0; i < this->layout.states; ++i)
      sum += next[jet::gradient + i] * this->slopes(node, i)[slot - jet::gradient];
    return sum;
  }

  EMP_HD T outcome(int64_t node, int which, int slot) const {
    if (slot < jet::gradient) return slot == jet::value ? this->outcomes[node][which] : 0;
    return this->slopes(node, which)[slot - jet::gradient];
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
