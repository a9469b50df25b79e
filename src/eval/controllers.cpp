#include "eval/controllers.hpp"

#include "eval/evaluator.hpp"

namespace emp {
namespace {

[[maybe_unused]] const bool has_network = Controllers::add(
    network_alone, {"the network alone, which takes its controls straight from what it has learned",
                    [](const Evaluator& /*evaluator*/, const Policy& policy,
                       std::optional<int> /*seat*/) { return policy.start_plays(); }});

[[maybe_unused]] const bool has_lookahead = Controllers::add(
    "lookahead",
    {"the look-ahead, which simulates the network's play ahead and changes the controls "
     "if that would collide",
     [](const Evaluator& evaluator, const Policy& policy,
        std::optional<int> seat) -> std::unique_ptr<Controller> {
       return std::make_unique<LookaheadController>(evaluator.game, policy,
                                                    evaluator.settings.grid(evaluator.game.info()),
                                                    evaluator.settings.lookahead, seat);
     }});

}  // namespace
}  // namespace emp
