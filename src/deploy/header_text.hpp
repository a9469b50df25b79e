#pragma once

/// The fixed parts of an exported header, as format strings.

namespace emp::header_text {

inline constexpr const char* controller_usage =
    R"(// The controller of the game '{game}', written by emp_export.
//
//     {name}::Controller controller;  // Or controller(seat), if the others do not run it too.
//     const auto decision = controller.act(time, state);  // .status and .controls
//     controller.reset();                                 // before a new play
//
// That is the look-ahead, as `controllers.lookahead` in the run's metrics.json scores it.
// {name}::query(player, time, state) gives the network alone, with its value, gradient and safety.
// {name}::covers(start) says whether the certificate holds for self-play from a start.
)";

inline constexpr const char* filter_usage =
    R"(// The safety filter of the game '{game}', written by emp_export.
//
//     const {name}::Filter filter(seat);
//     const auto decision = filter.apply(time, state, proposed);  // .status and .controls
//
// filter.covers(start) says whether the certificate accepts a start.
)";

inline constexpr const char* preamble = R"(// {certificate}
//
// state: {states}.
// controls, by player: {controls}.
// status: ok, outside_domain, past_horizon, outside_range or invalid.
//
// It needs C++20 and nothing else, and never allocates. Compile it with -O2 or more.

#pragma once

#include <string>
#include <vector>

// GCC does not see that every loop keeps to the game's sizes.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Warray-bounds"
#pragma GCC diagnostic ignored "-Wstringop-overflow"
#pragma GCC diagnostic ignored "-Wstringop-overread"
#endif

#define EMP_REGISTER_GAME(Class, name) static_assert(true)
)";

inline constexpr const char* data = R"(
#undef EMP_REGISTER_GAME
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif

namespace emp::exported {{

inline constexpr double inf = std::numeric_limits<double>::infinity();
inline constexpr standalone::Setting settings[] = {{{settings}}};
{arrays}
struct Export {{
  using Game = ::{type};
  static constexpr runtime::Facts facts{facts};
  static constexpr {model};
  static constexpr LookaheadSettings lookahead{lookahead};
  static constexpr double threshold = {threshold:#};
  static constexpr int certified_seat = {seat};

  static const standalone::Physics<Game>& physics() {{
    static const standalone::Physics<Game> configured(facts, {game_model}, settings);
    return configured;
  }}
}};

}}  // namespace emp::exported

namespace {name} {{

using Export = emp::exported::Export;
using Status = emp::QueryStatus;
using State = emp::standalone::State<Export>;
using Controls = emp::standalone::Controls<Export>;
inline constexpr double horizon = Export::facts.horizon;
inline constexpr double control_period = Export::facts.period.duration;
inline constexpr double certificate_threshold = Export::threshold;
)";

inline constexpr const char* controller_names = R"(
using Answer = emp::standalone::Answer<Export>;
using Controller = emp::standalone::Controller<Export>;

[[maybe_unused]] static Answer query(int player, double time, const State& state) {
  return emp::standalone::query<Export>(player, time, state);
}

/// A batch: one answer for each time and state. The spans must be of one size.
[[maybe_unused]] static void query(int player, std::span<const double> times, std::span<const State> states,
                                   std::span<Answer> answers) {
  for (std::size_t i = 0; i < answers.size(); ++i) answers[i] = query(player, times[i], states[i]);
}

[[maybe_unused]] static bool covers(const State& start) { return emp::standalone::covers<Export>(start); }
)";

inline constexpr const char* filter_names = R"(
using Filter = emp::standalone::Filter<Export>;
)";

}  // namespace emp::header_text
