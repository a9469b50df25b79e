#include "games/fingerprint.hpp"

#include <random>

#include <ATen/TensorOperators.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/constant_pad_nd.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "emp/config/config.hpp"
#include "emp/core/errors.hpp"
#include "emp/games/batched.hpp"
#include "games/zero_sum/batched.hpp"

namespace emp {
namespace {

// Stored fingerprints rest on the probes and on `digest`, so neither may ever change.
constexpr int64_t probe_groups = 16;
constexpr int64_t probe_count = 256 * probe_groups;

/// From a generator that the C++ standard fixes, and so apart from the library's own streams.
class ProbeStream {
 public:
  Tensor in(const Box& box, int64_t count = probe_count) {
    std::vector<double> numbers;
    for (int64_t row = 0; row < count; ++row) {
      for (int i = 0; i < box.size(); ++i)
        numbers.push_back(box.lower[i] +
                          box.width(i) * static_cast<double>(bits_() >> 11U) * 0x1p-53);
    }
    return to_tensor(numbers, {count, box.size()});
  }

  Tensor states(const Signature& info) {
    const Tensor starts = in(info.starts, probe_count / probe_groups);
    return at::cat({starts, in(info.domain, probe_count - starts.size(0))});
  }

 private:
  std::mt19937_64 bits_{1};  // NOLINT(bugprone-random-generator-seed)
};

/// The mean of each group of rows. asinh keeps one huge value from hiding the rest.
Tensor digest(const Tensor& values) {
  return values.nan_to_num(0, 0, 0)
      .asinh()
      .reshape({probe_groups, probe_count / probe_groups, -1})
      .mean(1);
}

NamedTensors all_responses_of(const Game& game) {
  const GameInfo& info = game.info();
  ProbeStream probes;
  const States at{probes.in(Box::cube(1, 0, info.horizon)).flatten(), probes.states(info)};
  const RateTensors found = rates(game, at, probes.in(info.controls));
  NamedTensors responses{
      {"dynamics", digest(found.dynamics)},
      {"running_cost", digest(found.running_costs.t())},
      {"terminal_cost", digest(terminal_costs(game, at.values).select(2, jet::value).t())},
      {"constraint", digest(constraints(game, at).t())},
      {"penalty", digest(found.penalties.t())}};
  if (info.num_constraints() > 0) responses["gaps"] = digest(gaps(game, at));
  if (info.features > 0)
    responses["features"] = digest(own_features(game, at.values).transpose(0, 1));
  return responses;
}

/// Without what the library derives from the gaps, which a release may change. Only those functions
/// depend on the gaps' scales.
NamedTensors responses_of(const Game& game) {
  const GameInfo& info = game.info();
  NamedTensors responses = all_responses_of(game);
  if (info.num_constraints() == 0) return responses;
  Config rescaled = Config::parse(info.settings, "game");
  for (int k = 0; k < info.num_constraints(); ++k)
    rescaled.set(
        fmt::format("game.gap_scales.{}={}", info.constraint_names[k], 1000 * info.units.gaps[k]));
  const NamedTensors others = all_responses_of(*make_game(Binder(rescaled)));
  for (const std::string function : {"constraint", "penalty"}) {
    if (!responses[function].equal(others.at(function)))
      responses[function] = to_tensor(std::vector{0.0});
  }
  return responses;
}

NamedTensors responses_of(const zero_sum::Game& game) {
  using zero_sum::values_of;
  const zero_sum::GameInfo& info = game.info();
  const int n = info.size();
  ProbeStream probes;
  const Tensor states = zero_sum::embed(info, probes.states(info));
  const Tensor points = at::cat({states, probes.in(Box::cube(n, -1, 1))}, 1);
  const Tensor controls = probes.in(info.controls);
  const Tensor on_the_way = values_of(
      zero_sum::field(game, points, at::constant_pad_nd(controls.unsqueeze(2), {0, 2 * n})));
  const Tensor at_the_end = values_of(zero_sum::ends(game, points));
  NamedTensors responses{
      {"dynamics", digest(on_the_way.narrow(1, 0, n))},
      {"running_cost", digest(on_the_way.select(1, -1))},
      {"remaining", digest(at_the_end.select(1, 0))},
      {"payoff", digest(at_the_end.select(1, -1))},
      {"admits", digest(zero_sum::verdicts(game, points, controls).select(1, 0))}};
  if (info.has_surrogate) {
    responses["surrogate_payoff"] =
        digest(values_of(zero_sum::ends(game, points, /*uses_surrogate=*/true)).select(1, -1));
  }
  responses["control_sets"] = to_tensor(std::vector{static_cast<double>(info.control_sets[0]),
                                                    static_cast<double>(info.control_sets[1])});
  return responses;
}

bool agree_to_rounding(const Tensor& stored, const Tensor& now) {
  return stored.scalar_type() == at::kDouble && stored.sizes() == now.sizes() &&
         ((stored - now).abs() <= 1e-7 * stored.abs().amax(0) + 1e-12).all().item<bool>();
}

}  // namespace

Fingerprint::Fingerprint(const std::string& yaml, const std::filesystem::path& source)
    : source_(source) {
  const auto take = [&](const auto& game) {
    const Signature& info = game->info();
    game_ = info.name;
    settings_ = info.settings;
    responses_ = responses_of(*game);
    responses_["controls"] =
        to_tensor(std::vector<double>(info.control_owners.begin(), info.control_owners.end()));
    responses_["periodic"] =
        to_tensor(std::vector<double>(info.is_periodic.begin(), info.is_periodic.end()));
  };
  const Config config = Config::parse(yaml, source_);
  const Entry* name = config.find("game.name");
  if (name != nullptr && !name->items.empty() && is_zero_sum_game(name->items[0])) {
    take(zero_sum::make_game(Binder(config)));
  } else {
    take(make_game(Binder(config)));
  }
}

void Fingerprint::check(const NamedTensors& stored) const {
  std::vector<std::string> changed;
  for (const auto& [function, response] : stored) {
    const auto now = responses_.find(function);
    if (now == responses_.end() || !agree_to_rounding(response, now->second))
      changed.push_back(function);
  }
  if (changed.empty()) return;
  throw InputError(
      fmt::format("the game '{}' has changed since {} was written: its code now gives other {}. "
                  "Restore the game's code, or train a new run",
                  game_, source_, fmt::join(changed, ", ")));
}

}  // namespace emp
