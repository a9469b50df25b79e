#include "emp/eval/ground_truth.hpp"

#include <array>
#include <limits>
#include <utility>

#include <ATen/ops/cat.h>
#include <ATen/ops/full.h>
#include <dlfcn.h>
#include <fmt/format.h>
#include <spdlog/spdlog.h>
#include <sys/auxv.h>

#include "emp/core/files.hpp"
#include "emp/core/progress.hpp"
#include "emp/core/tensor_file.hpp"

namespace emp {
namespace {

/// Raise it when the solver's answers, or the fields below, change.
constexpr int solver_revision = 1;

constexpr std::array fields{std::pair{"starts", &GroundTruth::starts},
                            std::pair{"statuses", &GroundTruth::statuses},
                            std::pair{"states", &GroundTruth::states},
                            std::pair{"controls", &GroundTruth::controls},
                            std::pair{"costs_to_go", &GroundTruth::costs_to_go},
                            std::pair{"least_gaps", &GroundTruth::least_gaps},
                            std::pair{"seconds", &GroundTruth::seconds}};

void store(const RowMatrix& matrix, const Tensor& rows, int64_t row) {
  std::copy_n(matrix.data(), matrix.size(), rows.data_ptr<double>() + row * rows.stride(0));
}

/// Counts the collision-free solutions in `progress` if `counts_safe_only`, and else all.
GroundTruth solve_each(const Game& game, const BvpSettings& settings, const Tensor& starts,
                       Progress& progress, bool counts_safe_only) {
  const GameInfo& info = game.info();
  const int64_t count = starts.size(0);
  const int64_t samples = sample_periods(info, settings) + 1;
  const auto unsolved = [](at::IntArrayRef sizes) {
    return at::full(sizes, std::numeric_limits<double>::quiet_NaN(), at::kDouble);
  };
  const GroundTruth truth{.starts = starts.contiguous(),
                          .statuses = unsolved(count),
                          .states = unsolved({count, samples, info.num_states()}),
                          .controls = unsolved({count, samples, info.num_controls()}),
                          .costs_to_go = unsolved({count, samples, num_players}),
                          .least_gaps = unsolved(count),
                          .seconds = unsolved(count)};
  const BvpSolver solver(game, settings);
  parallel_tasks(count, [&](int64_t row) {
    const Equilibrium result =
        solver.solve(Eigen::VectorXd::Map(rows_of<double>(truth.starts)[row], info.num_states()));
    truth.statuses.data_ptr<double>()[row] = static_cast<int>(result.status);
    truth.seconds.data_ptr<double>()[row] = result.seconds;
    if (result.status == BvpStatus::converged) {
      store(result.states, truth.states, row);
      store(result.controls, truth.controls, row);
      store(result.costs_to_go, truth.costs_to_go, row);
      truth.least_gaps.data_ptr<double>()[row] = result.least_gap;
    }
    if (!counts_safe_only || result.least_gap > 0) progress.advance();
  });
  return truth;
}

/// A hash of the library or program that holds the game, which covers every header that it
/// includes.
std::size_t code_hash(const GameInfo& info) {
  Dl_info module{};
  Dl_info program{};
  dladdr(info.code, &module);
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  dladdr(reinterpret_cast<const void*>(getauxval(AT_ENTRY)), &program);
  // The program's own entry holds argv[0], which need not be a path.
  const char* path = module.dli_fbase == program.dli_fbase ? "/proc/self/exe" : module.dli_fname;
  return std::hash<std::string>()(read_file(path, 4096));
}

std::optional<GroundTruth> load_entry(const std::filesystem::path& path, const std::string& key) {
  try {
    const NamedTensors tensors = load_tensors(path);
    if (tensor_to_text(tensors.at("key")) != key) return std::nullopt;
    GroundTruth truth;
    for (const auto& [name, field] : fields) truth.*field = tensors.at(name);
    return truth;
  } catch (const std::exception&) {
    return std::nullopt;  // A missing or damaged entry is computed again.
  }
}

void save_entry(const std::filesystem::path& path, const std::string& key,
                const GroundTruth& truth) {
  NamedTensors tensors{{"key", text_to_tensor(key)}};
  for (const auto& [name, field] : fields) tensors[name] = truth.*field;
  try {
    std::filesystem::create_directories(path.parent_path());
    save_tensors(path, tensors);
  } catch (const std::system_error& error) {
    spdlog::warn("the ground truth was not cached: {}", error.what());
  }
}

}  // namespace

GroundTruth solve_starts(const Game& game, const BvpSettings& settings, const Tensor& starts) {
  Progress progress("solving", starts.size(0));
  return solve_each(game, settings, starts, progress, false);
}

Tensor test_starts(const GameInfo& info, int64_t count, int64_t first) {
  return sample_box(info.starts, RandomStream(Purpose::test), count, first);
}

GroundTruth solve_test_stream(const Game& game, const BvpSettings& settings, int64_t wanted,
                              int64_t max_attempts) {
  Progress progress("ground truth", wanted);
  GroundTruth all = solve_each(game, settings, test_starts(game.info(), wanted), progress, true);
  while (true) {
    const int64_t attempts = all.starts.size(0);
    const int64_t count =
        std::min(wanted - all.is_safe().sum().item<int64_t>(), max_attempts - attempts);
    if (count <= 0) return all;
    const GroundTruth more =
        solve_each(game, settings, test_starts(game.info(), count, attempts), progress, true);
    for (const auto& [name, field] : fields) all.*field = at::cat({all.*field, more.*field});
  }
}

GroundTruth cached_ground_truth(const Game& game, const std::string& request,
                                const std::function<GroundTruth()>& solve) {
  const std::string key = fmt::format("solver {}\ncode {:x}\n{}{}", solver_revision,
                                      code_hash(game.info()), game.info().settings, request);
  const std::filesystem::path path =
      cache_folder() / "ground_truth" / fmt::format("{:016x}.pt", std::hash<std::string>()(key));
  if (std::optional<GroundTruth> cached = load_entry(path, key)) return *std::move(cached);
  spdlog::info("solving for the ground truth; later runs will find it in {}",
               path.parent_path().string());
  GroundTruth truth = solve();
  save_entry(path, key, truth);
  return truth;
}

}  // namespace emp
