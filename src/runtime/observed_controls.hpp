#pragma once

#include "runtime/facts.hpp"
#include "runtime/scratch.hpp"

namespace emp::runtime {

constexpr int64_t observation_bytes(const Facts& facts) {
  return Scratch::bytes_for(int64_t{facts.controls + 1} * (facts.controls + facts.states), 2);
}

/// Changes `controls` to those that best explain a move from `from` to `to`, by least squares in
/// the domain's widths. Returns the share of the surprise, by its square, that they do not explain.
/// The controls of `known` change only for what the others' leave unexplained.
template <class Physics>
double observe_controls(const Physics& physics, double time, const ControlPeriod& span,
                        const double* from, const double* to, Team known, double* controls,
                        Scratch scratch) {
  constexpr double nudge = 1e-4;  // Of a control's range.
  constexpr int sweeps = 16;
  const Facts& facts = physics.facts;
  const int n = facts.states;
  const int m = facts.controls;
  const Rows<double> tried{scratch.take<double>((m + 1) * m), m};
  const Rows<double> effects{scratch.take<double>((m + 1) * n), n};
  for (int row = 0; row <= m; ++row) {
    std::copy_n(controls, m, tried[row]);
    if (row < m) tried[row][row] += nudge * facts.range(row);
  }
  physics.run(m + 1, Advance<double>{{{&time}, {from}}, {tried.data, m}, span, effects});
  double* miss = effects[m];
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < m; ++j)
      effects[j][i] = (effects[j][i] - miss[i]) / (nudge * facts.range(j) * facts.width(i));
    miss[i] = facts.difference(to[i], miss[i], i) / facts.width(i);
  }
  const auto dot = [&](const double* a, const double* b) {
    double sum = 0;
    for (int i = 0; i < n; ++i) sum += a[i] * b[i];
    return sum;
  };
  const double surprise = dot(miss, miss);
  for (int step = 0; step < sweeps * m; ++step) {
    const int j = step % m;
    if (known.has(facts.owner(j)) && 2 * step < sweeps * m) continue;
    const double wanted =
        controls[j] + dot(effects[j], miss) / (dot(effects[j], effects[j]) + 1e-300);
    const double next = std::clamp(wanted, facts.lowest[j], facts.highest[j]);
    for (int i = 0; i < n; ++i) miss[i] -= (next - controls[j]) * effects[j][i];
    controls[j] = next;
  }
  return surprise > 0 ? dot(miss, miss) / surprise : 0;
}

}  // namespace emp::runtime
