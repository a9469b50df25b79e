#include "eval/ground_truth.hpp"

#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/files.hpp"
#include "core/progress.hpp"
#include "emp/core/tensor_file.hpp"

namespace emp {
namespace {

/// Raise it when the solver's answers, or the fields of Solutions, change.
constexpr int solver_revision = 6;

std::optional<GroundTruth> load_entry(const std::filesystem::path& path, const std::string& key) {
  try {
    const NamedTensors tensors = load_tensors(path);
    if (tensor_to_text(tensors.at("key")) != key) return std::nullopt;
    return GroundTruth::from_tensors(tensors);
  } catch (const std::exception&) {
    return std::nullopt;  // A missing or damaged entry is computed again.
  }
}

void save_entry(const std::filesystem::path& path, const std::string& key,
                const GroundTruth& truth) {
  NamedTensors tensors = truth.to_tensors();
  tensors["key"] = text_to_tensor(key);
  try {
    std::filesystem::create_directories(path.parent_path());
    save_tensors(path, tensors);
  } catch (const std::system_error& error) {
    warn("the ground truth was not cached: {}", error.what());
  }
}

}  // namespace

GroundTruth solve_stream(const Game& game, const StartSolver& solver,
                         const EvaluationSettings& evaluation) {
  const int64_t wanted = evaluation.starts;
  const int64_t max_attempts = evaluation.max_attempts();
  Progress progress("ground truth", wanted);

  std::vector<GroundTruth> parts;
  for (int64_t attempts = 0, found = 0; found < wanted && attempts < max_attempts;) {
    const int64_t count = std::min(wanted - found, max_attempts - attempts);
    parts.push_back(solve_each(game.info(), solver, evaluation.stream(game.info(), count, attempts),
                               [&](const Equilibrium& result) {
                                 if (result.least_gap > 0) progress.advance();
                                 throw_if_cancelled();
                               }));
    attempts += count;
    found += parts.back().is_safe().sum().item<int64_t>();
  }
  return GroundTruth::join(parts);
}

GroundTruth cached_ground_truth(const Game& game, const std::string& request,
                                const std::function<GroundTruth()>& solve) {
  const std::string key = fmt::format("solver {}\ncode {:x}\n{}{}{}", solver_revision,
                                      hash_of_binary(game.info().type_name), game.info().settings,
                                      fmt::join(game.info().picks, " "), request);
  const std::filesystem::path path =
      cache_folder() / "ground_truth" / fmt::format("{:016x}.pt", std::hash<std::string>()(key));
  if (std::optional<GroundTruth> cached = load_entry(path, key)) return *std::move(cached);
  inform("solving for the ground truth; later runs will find it in {}",
         path.parent_path().string());
  GroundTruth truth = solve();
  save_entry(path, key, truth);
  return truth;
}

}  // namespace emp
