#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "emp/config/config.hpp"
#include "emp/core/errors.hpp"
#include "emp/games/batched.hpp"
#include "nets/mlp.hpp"

namespace emp {

using Overrides = std::vector<std::string>;

/// A shipped config such as `case1`, or that of a game in `test_games.cpp`.
Config test_config(const std::string& name, const Overrides& overrides = {});
std::shared_ptr<const Game> test_game(const std::string& name, const Overrides& overrides = {});

/// Every shipped game, and the one that shares none of their structure.
inline auto all_games() { return testing::Values("case1", "case2", "case3", "lopsided"); }
inline std::string game_name(const testing::TestParamInfo<const char*>& info) { return info.param; }

/// Doubles that are uniform on [-1, 1], and the same for the same `seed`.
Tensor random_tensor(at::IntArrayRef sizes, int seed = 0);
States random_states(const GameInfo& info, int64_t count);

/// With slopes away from 1, and a full-size output.
Mlp test_network(const MlpShape& shape, Backend backend, at::ScalarType type);

/// Whether each entry's error is at most `tolerance` times 1 + its expected size.
testing::AssertionResult is_close(const Tensor& actual, const Tensor& expected, double tolerance);

/// Central differences of `f` by each entry of the last dimension of `x`, stacked last.
Tensor finite_differences(const std::function<Tensor(const Tensor&)>& f, const Tensor& x,
                          double step = 1e-6);

/// Whether `text` holds every one of `parts`.
testing::AssertionResult mentions(const std::string& text, const std::vector<std::string>& parts);

/// The message of the Error that `action` throws.
template <class Error = InputError>
std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "(nothing was thrown)";
}

/// This test program's own empty folder, which is removed when it ends. The cache is in it too.
const std::filesystem::path& scratch_folder();

}  // namespace emp
