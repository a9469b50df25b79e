
#include "core/progress.hpp"
#include "emp/config/config.hpp"

namespace emp {

void Config::upgrade() {
  // Only a resolved config spells out all of these, and since 0.3.0 it has its units too.
  const bool is_old_run = find("seed") != nullptr && find("bvp.seed_steps") != nullptr &&
                          find("evaluation.attempts_per_start") != nullptr &&
                          find("units.time") == nullptr;
  if (is_old_run) {
    entries_.try_emplace("units.from_equilibria", Entry{.items = {"false"}, .origin = source_});
    if (find("rollouts.multiplier") != nullptr)
      entries_.try_emplace("recipe", Entry{.items = {"self_supervised"}, .origin = source_});
  }
  std::erase_if(entries_, [&](const auto& item) {
    if (!item.first.ends_with("evaluation.lookahead.always_searches_first")) return false;
    if (!is_old_run)
      warn("{}: '{}' has no effect, since the look-ahead acts only for safety", item.second.origin,
           item.first);
    return true;
  });
}

}  // namespace emp
