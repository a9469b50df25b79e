#pragma once

/// The functions through which the Python package calls the runtime. `emp_export --library`
/// compiles them after a header with the name `controller`. Arrays are contiguous, and seats count
/// from 0.

namespace controller::c_interface {

using namespace controller_detail;

constexpr const runtime::Facts& facts = Export::facts;
constexpr int64_t scratch_bytes = Export::model.bytes(facts) + runtime::adversary_bytes(facts);
using Bytes = std::array<std::byte, scratch_bytes>;

template <class Array>
Array array_of(const double* numbers) {
  Array array;
  std::copy_n(numbers, array.size(), array.begin());
  return array;
}

extern "C" {

/// One control period. `costs` has each player's with its penalty, and `gaps` their least gaps.
void emp_step(double time, const double* state, const double* controls, double* next, double* costs,
              double* gaps) {
  constexpr OutcomeLayout layout{facts.states, facts.players};
  std::array<double, layout.size()> outcomes{};
  const Points<double> at{{&time}, {state}};
  Export::physics().run(1, Outcomes<double>{at, {controls}, facts.period, {}, {outcomes.data()}});
  Export::physics().run(1,
                        LeastGaps<double>{at, {controls}, facts.period, {gaps, facts.constraints}});
  std::copy_n(outcomes.begin(), facts.states, next);
  for (int player = 0; player < facts.players; ++player)
    costs[player] = outcomes[layout.running_cost(player)] + outcomes[layout.penalty(player)];
}

void emp_terminal_costs(const double* state, double* costs) {
  constexpr int size = jet::gradient + facts.states;
  std::array<double, facts.players * size> jets{};
  Export::physics().run(1, TerminalCosts<double>{{state}, {jets.data(), size}});
  for (int player = 0; player < facts.players; ++player) costs[player] = jets[player * size];
}

void emp_idle(double time, const double* state, double* controls) {
  runtime::idle_controls(Export::physics(), time, 1, state, State().data(), controls);
}

/// `controls` comes with the victim's.
void emp_adversary(int victim, double time, const double* state, double* controls) {
  Bytes scratch;
  runtime::play_adversary(Export::physics(), time, state, runtime::Team::of(victim), facts.lowest,
                          facts.highest, controls, runtime::Scratch(scratch));
}

#if EMP_IS_FILTER

/// `results` takes the safety value, and whether the filter intervened.
int emp_filter(int seat, double time, const double* state, double* controls, double* results) {
  const auto decision =
      Filter(seat).apply(time, array_of<State>(state), array_of<Controls>(controls));
  std::ranges::copy(decision.controls, controls);
  results[0] = decision.safety_value;
  results[1] = decision.has_intervened ? 1 : 0;
  return static_cast<int>(decision.status);
}

void emp_safety_values(int seat, int64_t rows, const double* times, const double* states,
                       double* values) {
  Bytes scratch;
  runtime::SafetyFilter<standalone::Physics<Export::Game>>{Export::physics(), Export::model}.values(
      seat, rows, times, states, values, runtime::Scratch(scratch));
}

void emp_network(int seat, double time, const double* state, double* controls) {
  std::ranges::copy(Filter(seat).saddle(time, array_of<State>(state)), controls);
}

bool emp_covers(int seat, const double* start) {
  return Filter(seat).covers(array_of<State>(start));
}

#else

void emp_query(int player, int64_t rows, const double* times, const double* states,
               QueryStatus* statuses, double* values, double* safeties, double* gradients,
               double* controls) {
  Bytes scratch;
  runtime::EpigraphLaw(Export::physics(), Export::model)
      .answer(player, rows, times, states, {statuses, values, safeties, gradients, controls},
              runtime::Scratch(scratch));
}

void emp_network(int /*seat*/, double time, const double* state, double* controls) {
  Bytes scratch;
  runtime::EpigraphLaw(Export::physics(), Export::model)
      .play(time, 1, state, facts.is_receding(), controls, runtime::Scratch(scratch));
}

bool emp_covers(int /*seat*/, const double* start) { return covers(array_of<State>(start)); }

/// A controller is plain data, so it lives in the caller's memory, and may be copied there.
int64_t emp_controller_bytes() { return sizeof(Controller); }
void emp_reset(void* memory, int seat) { new (memory) Controller(seat); }

int emp_act(Controller* own, double time, const double* state, double* controls,
            double* planned_gap) {
  const auto decision = own->act(time, array_of<State>(state));
  std::ranges::copy(decision.controls, controls);
  *planned_gap = decision.planned_gap;
  return static_cast<int>(decision.status);
}

#endif
}

}  // namespace controller::c_interface
