#pragma once

#include <limits>

#include "runtime/law.hpp"
#include "runtime/value_function.hpp"

namespace emp::runtime {

/// EMP's two networks. See `learners/emp/networks.hpp`.
struct EpigraphModel {
  ValueFunction cost;
  ValueFunction safety;
  bool plays_safety_branch = false;
  double safety_threshold = 0;

  constexpr int64_t bytes(const Facts& facts) const {
    return Block::bytes(facts) + 3 * Block::jet_bytes(facts) + cost.bytes(facts) +
           Scratch::bytes_for(int64_t{Block::most_rows} * facts.controls, 1);
  }
};

/// Where the answers to a batch of one player's queries go, row after row.
struct AnswerRows {
  QueryStatus* statuses;
  double* values;
  double* safeties;
  double* gradients;
  double* controls;  ///< The player's own.
};

template <class Physics>
class EpigraphLaw final : public Law {
 public:
  constexpr EpigraphLaw(const Physics& physics, const EpigraphModel& model)
      : physics_(physics), facts_(physics.facts), model_(model) {}

  int64_t bytes() const override { return model_.bytes(facts_); }

  void play(double time, int rows, const double* states, bool recedes, double* controls,
            Scratch scratch) const override {
    in_blocks(rows, [&](int64_t first, int count) {
      Scratch own = scratch;
      const Block block(physics_, count, {&time}, states + first * facts_.states, recedes, own);
      const Jets jets = find_jets(block, 0, facts_.players, /*is_query=*/false, own);
      std::copy_n(find_controls(block, jets, own), count * facts_.controls,
                  controls + first * facts_.controls);
    });
  }

  /// A player that the game lacks gets `invalid` answers, in the sizes of the nearest one's.
  void answer(int player, int64_t rows, const double* times, const double* states,
              const AnswerRows& answers, Scratch scratch) const {
    const int seat = std::clamp(player, 0, facts_.players - 1);
    const int n = facts_.states;
    const auto own = std::ranges::equal_range(facts_.owners, static_cast<double>(seat));
    in_blocks(rows, [&](int64_t first, int count) {
      Scratch part = scratch;
      const Block block(physics_, count, {times + first, 1}, states + first * n, /*recedes=*/false,
                        part);
      const Jets jets = find_jets(block, seat, 1, /*is_query=*/true, part);
      const float* controls =
          find_controls(block, jets, part) + (own.begin() - facts_.owners.begin());
      const PlayerRows<float> constraints = block.zero_jets(facts_, part);
      physics_.run(block.rows, Constraints<float>{block.at, constraints});
      for (int i = 0; i < block.rows; ++i) {
        const int64_t row = first + i;
        const QueryStatus status = answers.statuses[row] =
            seat == player ? facts_.status(times[row], states + row * n, /*recedes=*/false)
                           : QueryStatus::invalid;
        const auto write = [&](const float* source, int64_t size, double* target) {
          std::copy_n(source, size, target + row * size);
          if (status == QueryStatus::invalid)
            std::fill_n(target + row * size, size, std::numeric_limits<double>::quiet_NaN());
        };
        write(jets.cost(seat, i), 1, answers.values);
        // The worst that is still to come is never less than the present.
        write(&std::max(*jets.safety(seat, i), *constraints(seat, i)), 1, answers.safeties);
        write(jets.cost(seat, i) + jet::gradient, n, answers.gradients);
        write(controls + i * facts_.controls, std::ssize(own), answers.controls);
      }
    });
  }

 private:
  struct Jets {
    PlayerRows<float> cost;
    PlayerRows<float> safety;
  };

  /// Play needs only the gradient of the branch that it takes.
  Jets find_jets(const Block& block, int first, int count, bool is_query, Scratch& scratch) const {
    const Jets jets{block.zero_jets(facts_, scratch), block.zero_jets(facts_, scratch)};
    if (is_query || model_.plays_safety_branch)
      model_.safety.add_jets(facts_, block, first, count, jets.safety, false, scratch);
    int evading = 0;
    for (int i = 0; model_.plays_safety_branch && i < count * block.rows; ++i)
      evading += *jets.safety(first + i / block.rows, i % block.rows) > threshold() ? 1 : 0;
    if (evading > 0) {
      std::fill_n(jets.safety.data, facts_.players * jets.safety.player_stride, 0.0F);
      model_.safety.add_jets(facts_, block, first, count, jets.safety, true, scratch);
    }
    if (!is_query && evading == count * block.rows) return jets;
    if (model_.cost.vanishes_at_horizon)
      physics_.run(block.rows, TerminalCosts<float>{block.at.states, jets.cost});
    model_.cost.add_jets(facts_, block, first, count, jets.cost, true, scratch);
    return jets;
  }

  const float* find_controls(const Block& block, const Jets& jets, Scratch& scratch) const {
    auto* controls = scratch.take<float>(block.rows * facts_.controls);
    const auto& [cost, safety] = jets;
    physics_.run(block.rows, OptimalControls<float>{
                                 block.at,
                                 {cost.data + jet::gradient, cost.player_stride, cost.stride},
                                 {model_.plays_safety_branch ? safety.data : nullptr,
                                  safety.player_stride, safety.stride},
                                 threshold(),
                                 {controls, facts_.controls}});
    return controls;
  }

  float threshold() const { return static_cast<float>(model_.safety_threshold); }

  const Physics& physics_;
  const Facts& facts_;
  const EpigraphModel& model_;
};

}  // namespace emp::runtime
