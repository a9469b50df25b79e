#include "learners/emp/loss_kernels.hpp"

#include <cmath>

#include "sim/sweep_kernels.hpp"

namespace emp {
namespace {

/// One player's terms at one point. Each term records its error, which gives the weighted slope by
/// its difference, and then hands that slope on to the jets that the difference is made of.
template <class T, bool IsBackward>
class PointLosses {
 public:
  EMP_HD PointLosses(const PinnLossRows<T>& all, int player, int64_t point, int64_t row)
      : all_(all),
        player_(player),
        point_(point),
        size_(jet::gradient + all.states),
        cost_{all.costs(player, point), IsBackward ? all.by_costs(player, point) : nullptr},
        safety_{all.safeties(player, point), IsBackward ? all.by_safeties(player, point) : nullptr},
        errors_(IsBackward ? nullptr : all.errors[row]) {}

  EMP_HD void operator()() const {
    for (int i = 0; IsBackward && i < size_; ++i) cost_.slopes[i] = safety_.slopes[i] = 0;
    for (int i = 0; !IsBackward && i < all_.num_columns; ++i) errors_[i] = 0;
    const int64_t first_next = all_.rollout.count;
    const int64_t first_interior = first_next + all_.next.count;
    const int64_t first_boundary = first_interior + all_.interior.count;
    if (point_ < first_next) {
      fit_labels(point_);
      if (has(PinnTerm::control)) fit_controls(point_);
      bellman(point_, /*is_next=*/false);
    } else if (point_ < first_interior) {
      if (IsBackward) bellman(point_ - first_next, /*is_next=*/true);
    } else if (point_ < first_boundary) {
      residuals(point_ - first_interior);
    } else {
      boundaries(point_ - first_boundary);
    }
  }

 private:
  struct Jet {
    const T* __restrict at;
    T* __restrict slopes;

    EMP_HD T value() const { return at[jet::value]; }
    EMP_HD void pull(int slot, T slope) const {
      if constexpr (IsBackward) slopes[slot] += slope;
    }
  };

  EMP_HD static T sign(T x) { return static_cast<T>(x > 0) - static_cast<T>(x < 0); }
  /// A NaN wins, so that it shows in the loss.
  EMP_HD static bool wins(T a, T b) { return a > b || std::isnan(a); }
  EMP_HD static T larger(T a, T b) { return wins(a, b) ? a : b; }

  EMP_HD int column(PinnTerm term) const { return all_.columns[static_cast<int>(term)] - 1; }
  EMP_HD bool has(PinnTerm term) const { return column(term) >= 0; }
  EMP_HD T weight(PinnTerm term) const { return IsBackward ? all_.weights[column(term)] : 0; }
  EMP_HD void record(PinnTerm term, T error) const {
    if constexpr (!IsBackward) errors_[column(term)] = error;
  }
  EMP_HD T l1(PinnTerm term, T difference) const {
    record(term, std::abs(difference));
    return weight(term) * sign(difference);
  }

  EMP_HD void fit_labels(int64_t row) const {
    const T* cost = all_.rollout.cost_labels(player_, row);
    const T* safety = all_.rollout.safety_labels(player_, row);
    if (has(PinnTerm::value))
      cost_.pull(jet::value, l1(PinnTerm::value, cost_.value() - cost[jet::value]));
    if (has(PinnTerm::gradient)) fit_gradient(PinnTerm::gradient, cost_, cost, 1);
    if (has(PinnTerm::safety)) {
      // A plain L1 fit is a median, which ignores a thin unsafe band. So too low costs more.
      const T miss = safety_.value() - safety[jet::value];
      const T factor = miss > 0 ? 1 : all_.under_prediction;
      safety_.pull(jet::value, factor * l1(PinnTerm::safety, factor * miss));
    }
    // ∇A is played only where A > 0. Elsewhere feedback makes A far flatter than its label's
    // gradient.
    if (has(PinnTerm::safety_gradient))
      fit_gradient(PinnTerm::safety_gradient, safety_, safety, safety[jet::value] > 0 ? 1 : 0);
  }

  EMP_HD void fit_gradient(PinnTerm term, const Jet& own, const T* label, T factor) const {
    const T* slot_weights = all_.rollout.slot_weights(player_, 0);
    const T outer = weight(term);
    T sum = 0;
    for (int i = 0; i < size_; ++i) {
      const T scale = factor * slot_weights[i];
      const T miss = scale * (own.at[i] - label[i]);
      sum += std::abs(miss);
      own.pull(i, outer * scale * sign(miss));
    }
    record(term, sum);
  }

  /// An L1 fit is a median, which is zero where most plays never meet. So the centre is quadratic.
  EMP_HD void fit_controls(int64_t row) const {
    constexpr T largest = 1e15;  // Its square is a float.
    const T* effects = all_.rollout.control_effects(player_, row);
    const auto miss_of = [&](int control) {
      const T* own = effects + control * size_;
      T sum = own[effect::offset];
      for (int i = jet::gradient; i < size_; ++i) sum += cost_.at[i] * own[i];
      const T slack = own[effect::slack];
      if (sum * slack > 0) sum = std::abs(sum) > std::abs(slack) ? sum - slack : 0;
      return std::abs(sum) > largest ? sign(sum) * largest : sum;
    };
    T squares = all_.control_width * all_.control_width;
    for (int control = 0; control < all_.most_controls; ++control) {
      const T miss = miss_of(control);
      squares += miss * miss;
    }
    const T root = std::sqrt(squares);
    record(PinnTerm::control, root - all_.control_width);
    for (int control = 0; IsBackward && control < all_.most_controls; ++control) {
      const T miss = miss_of(control);
      const T slope = std::abs(miss) < largest ? weight(PinnTerm::control) * miss / root : 0;
      for (int i = jet::gradient; i < size_; ++i)
        cost_.pull(i, slope * effects[control * size_ + i]);
    }
  }

  /// A period's residuals depend on both of its ends, and each end takes its own slope.
  EMP_HD void bellman(int64_t row, bool is_next) const {
    const int64_t later = all_.rollout.count + row;
    if (has(PinnTerm::bellman)) {
      const T continued = *all_.next.period_costs(player_, row) + *all_.costs(player_, later);
      const T slope = l1(PinnTerm::bellman, (*all_.costs(player_, row) - continued) / all_.period);
      cost_.pull(jet::value, (is_next ? -slope : slope) / all_.period);
    }
    if (has(PinnTerm::safety_bellman)) {
      const T floor = *all_.next.period_constraints(player_, row);
      const T continued = *all_.safeties(player_, later);
      const T slope = l1(PinnTerm::safety_bellman,
                         (*all_.safeties(player_, row) - larger(continued, floor)) / all_.period);
      if (!is_next || wins(continued, floor))
        safety_.pull(jet::value, (is_next ? -slope : slope) / all_.period);
    }
  }

  /// ∂/∂t + ∇·f.
  EMP_HD T rate(const Jet& own, const T* dynamics) const {
    T sum = own.at[jet::time];
    for (int i = 0; i < all_.states; ++i) sum += own.at[jet::gradient + i] * dynamics[i];
    return sum;
  }
  EMP_HD void pull_rate(const Jet& own, const T* dynamics, T slope) const {
    own.pull(jet::time, slope);
    for (int i = 0; i < all_.states; ++i) own.pull(jet::gradient + i, slope * dynamics[i]);
  }

  /// max(c - V, the rate of V).
  EMP_HD void obstacle(PinnTerm term, int64_t row, const Jet& own, T value, T own_rate) const {
    const T room = *all_.interior.constraints(player_, row) - value;
    const T slope = l1(term, larger(room, own_rate));
    if (wins(room, own_rate)) {
      own.pull(jet::value, -slope);
    } else {
      pull_rate(own, all_.interior.dynamics[row], slope);
    }
  }

  EMP_HD void residuals(int64_t row) const {
    const auto& part = all_.interior;
    const T* dynamics = part.dynamics[row];
    T cost_rate = rate(cost_, dynamics) + *part.running_costs(player_, row);
    if (all_.penalty_share != nullptr)
      cost_rate += *all_.penalty_share * *part.penalties(player_, row);
    const T safety_rate = rate(safety_, dynamics);
    if (has(PinnTerm::residual)) pull_rate(cost_, dynamics, l1(PinnTerm::residual, cost_rate));
    if (has(PinnTerm::safety_residual))
      obstacle(PinnTerm::safety_residual, row, safety_, safety_.value(), safety_rate);
    if (!has(PinnTerm::combined_residual)) return;
    // Eq. 5 on V = max(A, B - z).
    const T excess = cost_.value() - *part.budgets(player_, row);
    if (wins(safety_.value(), excess)) {
      obstacle(PinnTerm::combined_residual, row, safety_, safety_.value(), safety_rate);
    } else {
      obstacle(PinnTerm::combined_residual, row, cost_, excess, cost_rate);
    }
  }

  EMP_HD void boundaries(int64_t row) const {
    const auto& part = all_.boundary;
    const T constraint = *part.constraints(player_, row);
    if (has(PinnTerm::safety_boundary))
      safety_.pull(jet::value, l1(PinnTerm::safety_boundary, safety_.value() - constraint));
    if (has(PinnTerm::cost_boundary)) {
      cost_.pull(jet::value,
                 l1(PinnTerm::cost_boundary, cost_.value() - *part.terminal_costs(player_, row)));
    }
    if (!has(PinnTerm::combined_boundary)) return;
    // Eq. 6.
    const T budget = *part.budgets(player_, row);
    const T excess = cost_.value() - budget;
    const T wanted = larger(constraint, *part.terminal_costs(player_, row) - budget);
    (wins(safety_.value(), excess) ? safety_ : cost_)
        .pull(jet::value,
              l1(PinnTerm::combined_boundary, larger(safety_.value(), excess) - wanted));
  }

  const PinnLossRows<T>& all_;
  int player_;
  int64_t point_;
  int size_;
  Jet cost_;
  Jet safety_;
  T* errors_;
};

template <class T, bool IsBackward>
struct LossRow {
  PinnLossRows<T> all;

  EMP_HD void operator()(int64_t row) const {
    const int64_t points =
        all.rollout.count + all.next.count + all.interior.count + all.boundary.count;
    int player = 0;
    int64_t point = row;
    for (; point >= points; point -= points) ++player;
    PointLosses<T, IsBackward>(all, player, point, row)();
  }
};

}  // namespace

template <class T>
void run(const Launch& launch, const PinnLossRows<T>& losses) {
  constexpr int grain = 256;
  if (losses.weights == nullptr) {
    for_each_row(launch, grain, LossRow<T, false>{losses});
  } else {
    for_each_row(launch, grain, LossRow<T, true>{losses});
  }
}

template void run(const Launch&, const PinnLossRows<float>&);
template void run(const Launch&, const PinnLossRows<double>&);

}  // namespace emp
