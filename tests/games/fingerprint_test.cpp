#include "games/fingerprint.hpp"

#include <ATen/TensorOperators.h>

#include "support/brief_runs.hpp"

namespace emp {
namespace {

Fingerprint fingerprint_of(const std::string& name, const Overrides& overrides = {}) {
  return {resolved(test_config(name, overrides)), "old.pt"};
}

/// Another value of a parameter stands in for another number in the game's code.
std::string refusal_after(const std::string& name, const std::string& change) {
  return error_of([&] { fingerprint_of(name, {change}).check(fingerprint_of(name).responses()); });
}

TEST(Fingerprint, NamesTheGameAndTheFunctionsThatChanged) {
  EXPECT_TRUE(mentions(refusal_after("isotropic_rocket", "game.thrust=1.0001"),
                       {"'isotropic_rocket' has changed", "old.pt", "other dynamics."}));
  EXPECT_TRUE(
      mentions(refusal_after("isotropic_rocket", "game.radius=0.3001"), {"other remaining."}));
  EXPECT_TRUE(mentions(refusal_after("tug", "game.price=3.001"), {"other running_cost."}));
  EXPECT_TRUE(mentions(refusal_after("case1", "game.radius=2.2501"), {"'intersection'", "gaps"}));
}

TEST(Fingerprint, AllowsForRounding) {
  const Fingerprint now = fingerprint_of("case3");
  NamedTensors stored = now.responses();
  ASSERT_TRUE(stored.contains("dynamics") && stored.contains("terminal_cost"));
  for (auto& [function, response] : stored)
    response = response * (1 + 1e-11 * random_tensor(response.sizes()));
  EXPECT_NO_THROW(now.check(stored));
  stored["terminal_cost"] = stored["terminal_cost"] * (1 + 1e-5);
  EXPECT_TRUE(mentions(error_of([&] { now.check(stored); }), {"other terminal_cost."}));
}

TEST(Fingerprint, LeavesOutThePenaltyThatTheLibraryDerives) {
  EXPECT_NO_THROW(fingerprint_of("lopsided", {"game.penalty_sharpness=1"})
                      .check(fingerprint_of("lopsided").responses()));
  EXPECT_TRUE(mentions(refusal_after("case1", "game.penalty_weight=9999"), {"other penalty."}));
}

}  // namespace
}  // namespace emp
