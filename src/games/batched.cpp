#include "emp/games/batched.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>

namespace emp {
namespace {

template <class T>
Points<T> points_of(const States& at) {
  return {rows_of<const T>(at.times), rows_of<const T>(at.values)};
}

/// Runs the query that `make_query` builds, for the precision and device of `states`.
template <class MakeQuery>
void ask(const Game& game, const Tensor& states, const MakeQuery& make_query) {
  TORCH_CHECK(states.dim() == 2 && states.size(1) == game.info().num_states(), "expected rows of ",
              game.info().num_states(), " states, got sizes ", states.sizes());
  with_scalar_of(states,
                 [&]<class T> { game.run(launch_on(states, states.size(0)), make_query(T())); });
}

}  // namespace

Tensor optimal_controls(const Game& game, const States& at, const Tensor& costates,
                        const Tensor& safety_jets, double threshold) {
  Tensor controls = empty_as(at.values, {at.size(), game.info().num_controls()});
  ask(game, at.values, [&]<class T>(T) {
    return OptimalControls<T>{points_of<T>(at), player_rows_of<const T>(costates),
                              player_rows_of<const T>(safety_jets), static_cast<T>(threshold),
                              rows_of<T>(controls)};
  });
  return controls;
}

Tensor idle_controls(const Game& game, const States& at) {
  return optimal_controls(game, at,
                          at.values.new_zeros({game.info().players, at.size(), at.values.size(1)}));
}

RateTensors rates(const Game& game, const States& at, const Tensor& controls) {
  RateTensors result{.dynamics = empty_as(at.values, at.values.sizes()),
                     .running_costs = empty_as(at.values, {game.info().players, at.size()}),
                     .penalties = empty_as(at.values, {game.info().players, at.size()})};
  ask(game, at.values, [&]<class T>(T) {
    return Rates<T>{points_of<T>(at), rows_of<const T>(controls), rows_of<T>(result.dynamics),
                    player_rows_of<T>(result.running_costs), player_rows_of<T>(result.penalties)};
  });
  return result;
}

Tensor constraints(const Game& game, const States& at) {
  Tensor values = empty_as(at.values, {game.info().players, at.size()});
  ask(game, at.values,
      [&]<class T>(T) { return Constraints<T>{points_of<T>(at), player_rows_of<T>(values)}; });
  return values;
}

Tensor constraint_jets(const Game& game, const States& at) {
  const OutcomeLayout layout = game.info().outcome_layout();
  const OutcomeTensors now =
      outcomes(game, at, at.values.new_zeros({at.size(), game.info().num_controls()}), {},
               Derivatives::by_states);
  const auto by_player = [&](const Tensor& results) {
    return results.narrow(1, layout.worst_constraint(0), game.info().players).transpose(0, 1);
  };
  const Tensor values = by_player(now.values).unsqueeze(2);
  return at::cat({values, values.new_zeros(values.sizes()),
                  by_player(now.jacobians.unflatten(1, {-1, layout.states}))},
                 2);
}

Tensor gap_jets(const Game& game, const States& at) {
  Tensor jets =
      empty_as(at.values, {game.info().players, at.size(), jet::gradient + at.values.size(1)});
  ask(game, at.values,
      [&]<class T>(T) { return GapJets<T>{points_of<T>(at), player_rows_of<T>(jets)}; });
  return jets;
}

Tensor terminal_costs(const Game& game, const Tensor& states) {
  Tensor jets =
      empty_as(states, {game.info().players, states.size(0), jet::gradient + states.size(1)});
  ask(game, states, [&]<class T>(T) {
    return TerminalCosts<T>{rows_of<const T>(states), player_rows_of<T>(jets)};
  });
  return jets;
}

void advance(const Game& game, const States& at, const Tensor& controls,
             const ControlPeriod& control_period, const Tensor& next_states) {
  ask(game, at.values, [&]<class T>(T) {
    return Advance<T>{points_of<T>(at), rows_of<const T>(controls), control_period,
                      rows_of<T>(next_states)};
  });
}

OutcomeTensors outcomes(const Game& game, const States& at, const Tensor& controls,
                        const ControlPeriod& control_period, Derivatives derivatives,
                        bool penalty_rises_inside) {
  const GameInfo& info = game.info();
  OutcomeTensors result;
  const int64_t size = info.outcome_layout(derivatives).size();
  result.values = empty_as(at.values, {at.size(), size});
  if (derivatives != Derivatives::none) {
    const int64_t directions = info.num_directions(derivatives);
    result.jacobians = empty_as(at.values, {at.size(), size * directions});
  }
  ask(game, at.values, [&]<class T>(T) {
    return Outcomes<T>{points_of<T>(at),
                       rows_of<const T>(controls),
                       control_period,
                       derivatives,
                       rows_of<T>(result.values),
                       rows_of<T>(result.jacobians),
                       /*watches_constraints=*/true,
                       penalty_rises_inside};
  });
  return result;
}

Tensor curvatures(const Game& game, const States& at, const Tensor& controls,
                  const Tensor& entries) {
  const int count = game.info().num_curved_entries();
  Tensor values = empty_as(at.values, {at.size(), count});
  ask(game, at.values, [&]<class T>(T) {
    return Curvatures<T>{points_of<T>(at), rows_of<const T>(controls), entries.data_ptr<T>(), count,
                         rows_of<T>(values)};
  });
  return values;
}

void write_control_slopes(const Game& game, const States& at, const Tensor& controls,
                          const Tensor& slopes) {
  ask(game, at.values, [&]<class T>(T) {
    return ControlSlopes<T>{points_of<T>(at), rows_of<const T>(controls),
                            player_rows_of<T>(slopes.flatten(2))};
  });
}

Tensor own_features(const Game& game, const Tensor& states) {
  const GameInfo& info = game.info();
  Tensor values = empty_as(
      states, {info.players, states.size(0), int64_t{info.features} * (1 + info.num_states())});
  ask(game, states,
      [&]<class T>(T) { return Features<T>{rows_of<const T>(states), player_rows_of<T>(values)}; });
  return values;
}

Tensor least_gaps(const Game& game, const States& at, const Tensor& controls,
                  const ControlPeriod& control_period) {
  Tensor least =
      empty_as(at.values, {game.info().players, at.size(), game.info().num_constraints()});
  if (least.numel() == 0) return least;
  ask(game, at.values, [&]<class T>(T) {
    return LeastGaps<T>{points_of<T>(at), rows_of<const T>(controls), control_period,
                        player_rows_of<T>(least)};
  });
  return least;
}

Tensor gaps(const Game& game, const States& at) {
  return least_gaps(game, at, at.values.new_zeros({at.size(), game.info().num_controls()}), {})
      .amin(0);
}

Recentring::Recentring(const GameInfo& info, const at::TensorOptions& options) {
  if (!info.is_receding()) return;
  centre_ = to_tensor(info.starts.centre_and_corners().front()).to(options);
  projection_ = to_tensor(info.recentring, {info.num_states(), -1}).to(options);
}

Tensor Recentring::operator()(const Tensor& states) const {
  if (!centre_.defined()) return states;
  return states - ((states - centre_).unsqueeze(-2) * projection_).sum(-1);
}

Tensor control_owners(const Signature& info) {
  return to_tensor(std::vector<double>(info.control_owners.begin(), info.control_owners.end()));
}

Tensor owned_controls(const Signature& info, int player) { return control_owners(info).eq(player); }

Tensor stack_points(const std::vector<std::vector<double>>& points) {
  std::vector<double> numbers;
  for (const auto& point : points) numbers.insert(numbers.end(), point.begin(), point.end());
  return to_tensor(numbers, {std::ssize(points), -1});
}

Tensor sample_box(const Box& box, const RandomStream& random, int64_t count, int64_t first) {
  std::vector<double> numbers;
  for (int64_t i = first; i < first + count; ++i) {
    const std::vector<double> point = box.sample(random, i);
    numbers.insert(numbers.end(), point.begin(), point.end());
  }
  return to_tensor(numbers, {count, box.size()});
}

}  // namespace emp
