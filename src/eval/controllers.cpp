#include "eval/controllers.hpp"

#include "eval/evaluator.hpp"
#include "sim/plain_game.hpp"

namespace emp {
namespace {

std::unique_ptr<Controller> make_network(const Evaluator& evaluator, const Policy& policy,
                                         std::optional<int> /*seat*/) {
  if (!evaluator.recedes && !policy.plain_law()) return policy.start_plays();
  return std::make_unique<FeedbackLaw>(
      controller_of(evaluator.game, plain_law(evaluator.game, policy), evaluator.recedes));
}

std::unique_ptr<Controller> make_lookahead(const Evaluator& evaluator, const Policy& policy,
                                           std::optional<int> seat) {
  return std::make_unique<LookaheadController>(evaluator.game, policy, evaluator.grid(),
                                               evaluator.settings.lookahead, seat);
}

[[maybe_unused]] const bool has_network = Controllers::add(
    network_alone, {"the network alone, which takes its controls straight from what it has learned",
                    make_network});

[[maybe_unused]] const bool has_lookahead = Controllers::add(
    "lookahead",
    {"the look-ahead, which simulates the network's play ahead and changes the controls "
     "if that would collide",
     make_lookahead});

}  // namespace
}  // namespace emp
