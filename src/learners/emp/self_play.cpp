#include "learners/emp/self_play.hpp"

#include "emp/games/plays.hpp"
#include "nets/fused.hpp"
#include "nets/multi_mlp.hpp"

namespace emp {

void detail::jets_on_cpu(const MlpShape& shape, const float* packed, int rows, const float* inputs,
                         float* jets) {
  fused::cpu::forward<float>({.of = {{shape, packed, rows, inputs}}}, jets);
}

NetworkPlayer::NetworkPlayer(const Game& game, const EmpNetworks& networks,
                             const ControlSettings& settings)
    : game_(game), branches_{&networks.cost}, threshold_(settings.safety_threshold) {
  if (settings.safety_branch) branches_.push_back(&networks.safety);
  packed_ = Mlp::packed(settings.safety_branch
                            ? join({networks.cost.networks(), networks.safety.networks()})
                            : networks.cost.networks());
}

NetworkPlays NetworkPlayer::operator()(const Tensor& starts, const TimeGrid& grid,
                                       const Deviations& deviations) const {
  const GameInfo& info = game_.info();
  const int64_t count = starts.size(0);
  const NetworkPlays result{
      .played = {grid, empty_as(starts, {grid.periods + 1, count}),
                 empty_as(starts, {grid.periods + 1, count, info.num_states()}),
                 empty_as(starts, {grid.periods, count, info.num_controls()})},
      .deviation_ends = deviations.draws.defined() ? empty_as(starts, count) : Tensor()};
  Plays plays{.shape = branches_[0]->networks()[0].padded_shape(),
              .num_branches = static_cast<int>(branches_.size()),
              .threshold = static_cast<float>(threshold_),
              .count = count,
              .periods = grid.periods,
              .control_period = grid.control_period,
              .starts = rows_of<const float>(starts),
              .deviations = rows_of<const float>(deviations.draws),
              .deviating_share = static_cast<float>(deviations.share),
              .group = starts.is_cpu() ? fused::cpu::tile_rows : 1,
              .is_on_gpu = !starts.is_cpu(),
              .times = rows_of<float>(result.played.times.flatten()),
              .states = rows_of<float>(result.played.states.flatten(0, 1)),
              .controls = rows_of<float>(result.played.controls.flatten(0, 1)),
              .deviation_ends = rows_of<float>(result.deviation_ends)};
  const std::size_t own = packed_.size() / branches_.size();
  for (std::size_t i = 0; i < branches_.size(); ++i) {
    plays.branches[i].scaling = branches_[i]->scaling();
    for (int player = 0; player < info.players; ++player)
      plays.branches[i].packed[player] = packed_[i * own + player % own].data_ptr<float>();
  }

  const int64_t groups = (count + plays.group - 1) / plays.group;
  const int size =
      PlayWorkspace(plays, info.players, info.num_states(), info.num_controls(), info.features)
          .size;
  CrewPlan crew{
      CrewPlan::threads_for(int64_t{plays.num_branches} * info.players * plays.shape.width)};
  const Tensor workspace = place_workspace(crew, starts, groups, size);
  plays.workspace = rows_of<float>(workspace);
  game_.play(launch_on(starts, groups), plays, crew);
  return result;
}

}  // namespace emp
