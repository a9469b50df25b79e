#include "games/zero_sum/batched.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/stack.h>
#include <fmt/format.h>

#include "emp/core/errors.hpp"

namespace emp::zero_sum {
namespace {

/// Runs the query that `make_query` builds from the rows of `input`, and of a new result with
/// `sizes` for each of them.
template <class MakeQuery>
Tensor ask(const Game& game, const Tensor& input, std::vector<int64_t> sizes,
           const MakeQuery& make_query) {
  sizes.insert(sizes.begin(), input.size(0));
  Tensor result = empty_as(input, sizes);
  game.run(launch_on(input, input.size(0)),
           make_query(rows_of<const double>(input),
                      Rows<double>{result.data_ptr<double>(), result.stride(0)}));
  return result;
}

int jet_size(const Game& game) { return 1 + 2 * game.info().size(); }

}  // namespace

Tensor saddle_controls(const Game& game, const Tensor& points) {
  return ask(game, points, {game.info().num_controls(), jet_size(game)},
             [](auto in, auto out) { return SaddleControls{in, out}; });
}

Tensor field(const Game& game, const Tensor& points, const Tensor& control_jets) {
  const Tensor controls = control_jets.flatten(1);
  return ask(game, points, {jet_size(game) + 1, jet_size(game)}, [&](auto in, auto out) {
    return PontryaginField{in, rows_of<const double>(controls), out};
  });
}

Tensor control_slopes(const Game& game, const Tensor& points, const Tensor& controls) {
  const Tensor dense = controls.contiguous();
  return ask(game, points, {1 + game.info().num_controls()}, [&](auto in, auto out) {
    return ControlSlopes{in, rows_of<const double>(dense), out};
  });
}

Tensor ends(const Game& game, const Tensor& points, bool uses_surrogate) {
  return ask(game, points, {game.info().size() + 2, jet_size(game)},
             [&](auto in, auto out) { return EndConditions{in, uses_surrogate, out}; });
}

Tensor verdicts(const Game& game, const Tensor& points, const Tensor& controls) {
  const Tensor dense = controls.contiguous();
  return ask(game, points, {1 + std::ssize(game.info().diagnostic_names)},
             [&](auto in, auto out) { return PathChecks{in, rows_of<const double>(dense), out}; });
}

Tensor exact_values(const Game& game, const Tensor& states) {
  TORCH_CHECK(game.info().has_exact_value, "this game has no closed form");
  return ask(game, states, {1 + game.info().size()},
             [](auto in, auto out) { return ExactValues{in, out}; });
}

Tensor moves(const Game& game, const Tensor& positions, const Tensor& controls, double seconds) {
  const Tensor dense = controls.contiguous();
  return ask(game, positions, {positions.size(1)}, [&](auto in, auto out) {
    return PlayStep{in, rows_of<const double>(dense), seconds, out};
  });
}

Tensor as_points(const Tensor& states) { return at::constant_pad_nd(states, {0, states.size(-1)}); }

Tensor as_positions(const Tensor& states) {
  return at::constant_pad_nd(states, {0, position::extras});
}

Tensor embed(const GameInfo& info, const Tensor& own_states) {
  std::vector<Tensor> columns;
  for (int i = 0; const Tensor& column : own_states.unbind(-1)) {
    if (info.is_periodic[i++]) {
      columns.insert(columns.end(), {column.sin(), column.cos()});
    } else {
      columns.push_back(column);
    }
  }
  return at::stack(columns, -1);
}

Tensor own_states(const GameInfo& info, const Tensor& states) {
  std::vector<Tensor> columns;
  for (int slot = 0; const bool is_periodic : info.is_periodic) {
    columns.push_back(states.select(-1, slot++));
    if (is_periodic) columns.back() = columns.back().atan2(states.select(-1, slot++));
  }
  return at::stack(columns, -1);
}

Box embedded_domain(const GameInfo& info) {
  Box box;
  for (int i = 0; i < info.num_states(); ++i) {
    const bool is_periodic = info.is_periodic[i];
    box.lower.insert(box.lower.end(), is_periodic ? 2 : 1, is_periodic ? -1 : info.domain.lower[i]);
    box.upper.insert(box.upper.end(), is_periodic ? 2 : 1, is_periodic ? 1 : info.domain.upper[i]);
  }
  return box;
}

Tensor feasible_starts(const Game& game, const RandomStream& random, int64_t count) {
  constexpr int64_t max_draws_per_start = 1000;
  std::vector<double> numbers;
  for (int64_t draw = 0, found = 0; found < count; ++draw) {
    const std::vector<double> start = game.info().starts.sample(random, draw);
    const std::string fault = game.start_fault(start);
    if (fault.empty()) {
      numbers.insert(numbers.end(), start.begin(), start.end());
      ++found;
    } else if (draw > max_draws_per_start * (found + 10)) {
      throw InputError(fmt::format("nearly all of game.starts is refused, because {}", fault));
    }
  }
  return to_tensor(numbers, {count, game.info().num_states()});
}

Tensor project(ControlSet set, const Tensor& controls) {
  if (set == ControlSet::box) return controls.clamp(-1, 1);
  return controls / controls.norm(2, -1, true).clamp_min(set == ControlSet::ball ? 1 : 1e-12);
}

Tensor project(const GameInfo& info, const Tensor& controls) {
  const Tensor lower = to_tensor(info.controls.lower).to(controls.options());
  const Tensor upper = to_tensor(info.controls.upper).to(controls.options());
  const auto parts = ((2 * controls - lower - upper) / (upper - lower))
                         .split_with_sizes({info.num_controls(0), info.num_controls(1)}, -1);
  return lower.lerp(upper, (1 + at::cat({project(info.control_sets[0], parts[0]),
                                         project(info.control_sets[1], parts[1])},
                                        -1)) /
                               2);
}

}  // namespace emp::zero_sum
