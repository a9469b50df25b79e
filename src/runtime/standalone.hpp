#pragma once

/// The runtime on a game's own class, and the types that an exported header offers.

#include <string_view>

#include "emp/config/range.hpp"
#include "emp/games/kernels.hpp"
#include "runtime/epigraph_law.hpp"
#include "runtime/lookahead.hpp"
#include "runtime/safety_filter.hpp"

namespace emp::standalone {

/// One number of the game's settings. A list has one for each of its items.
struct Setting {
  std::string_view key;
  double value;
};

/// Stands in for the config's Binder in a game's `parameters`.
struct SettingsReader {
  std::span<const Setting> settings;

  template <class Number>
  void operator()(std::string_view key, Number& value, Range /*range*/ = {}) const {
    if constexpr (std::is_arithmetic_v<Number>) {
      if (const Setting* own = find(key)) value = static_cast<Number>(own->value);
    } else {
      read_column(key, Number::first_key, value.first);
      value.size = read_column(key, Number::second_key, value.second);
    }
  }
  /// Of a Table or a Path. Returns its length.
  int read_column(std::string_view key, std::string_view column, double* target) const {
    int size = 0;
    for (const auto& [name, number] : settings) {
      if (name.starts_with(key) && name.size() == key.size() + 1 + column.size() &&
          name[key.size()] == '.' && name.ends_with(column))
        target[size++] = number;
    }
    return size;
  }
  template <int N>
  void operator()(std::string_view key, Vec<double, N>& values, Range /*range*/ = {}) const {
    for (int i = 0; i < N && find(key) != nullptr; ++i) values[i] = find(key)[i].value;
  }
  /// Null for a parameter of `game.ranges`.
  const Setting* find(std::string_view key) const {
    const auto own = std::ranges::find(settings, key, &Setting::key);
    return own == settings.end() ? nullptr : &*own;
  }
};

template <class G>
struct Physics {
  Physics(const runtime::Facts& of_game, const Model<G>& with_defaults,
          std::span<const Setting> settings)
      : facts(of_game), model(with_defaults) {
    const SettingsReader reader{settings};
    if constexpr (requires { model.game.parameters(reader); }) model.game.parameters(reader);
  }

  template <class Query>
#if defined(__GNUC__) && !defined(__clang__)
  // As the library compiles a game. Dual numbers take twice as long at -O2.
  [[gnu::flatten, gnu::noinline,
    gnu::optimize("O3", "no-math-errno", "no-trapping-math", "no-signed-zeros")]]
#endif
  void run(int64_t rows, const Query& query) const {
    for (int64_t row = 0; row < rows; ++row) detail::answer(model, query, row);
  }
  void run(int64_t rows, const Outcomes<double>& query) const {
    run(rows, detail::OutcomesAlong<double, 0>{query});
  }

  runtime::Facts facts;
  Model<G> model;
};

// `Export` is what emp_export writes: the class `Game`, and `facts`, `model`, `lookahead`,
// `threshold` and `physics()`. Without a certificate, the threshold is one that no start meets.

template <class Export>
using State = std::array<double, Export::facts.states>;
template <class Export>
using Controls = std::array<double, Export::facts.controls>;

template <class Export>
struct Answer {
  QueryStatus status = QueryStatus::invalid;
  double value = 0;          ///< B: the player's cost to go.
  double safety = 0;         ///< A: the largest constraint value still to come. Positive is unsafe.
  State<Export> gradient{};  ///< Of the value, by the joint state.
  /// The player's own. If it has fewer than another player, the rest are zero.
  std::array<double, Export::Game::controls.most> controls{};
};

template <class Export>
Answer<Export> query(int player, double time, const State<Export>& state) {
  std::array<std::byte, Export::model.bytes(Export::facts)> scratch;
  Answer<Export> answer;
  runtime::EpigraphLaw(Export::physics(), Export::model)
      .answer(player, 1, &time, state.data(),
              {&answer.status, &answer.value, &answer.safety, answer.gradient.data(),
               answer.controls.data()},
              runtime::Scratch(scratch));
  return answer;
}

/// Whether the certificate's bound holds for self-play from this start.
template <class Export>
bool covers(const State<Export>& start) {
  for (int player = 0; player < Export::facts.players; ++player) {
    if (!(query<Export>(player, 0, start).safety <= Export::threshold)) return false;
  }
  return Export::facts.is_start(start.data());
}

/// The look-ahead, for one play at a time.
template <class Export>
class Controller {
 public:
  struct Decision {
    QueryStatus status = QueryStatus::invalid;
    Controls<Export> controls{};  ///< Every player's.
    double planned_gap = 0;       ///< The least that its plan foresees. It is safe if positive.
  };

  /// `seat` is your player, if the others do not run this controller too.
  explicit Controller(int seat = runtime::every_seat) : seat_(seat) {}

  Decision act(double time, const State<Export>& state) {
    const bool has_seat = seat_ >= runtime::every_seat && seat_ < Export::facts.players;
    const runtime::EpigraphLaw law(Export::physics(), Export::model);
    Decision decision;
    decision.status = Lookahead{Export::physics(), law, Export::lookahead, seat_}.act(
        has_seat ? time : NAN, state.data(), {Export::facts, progress_, numbers_.data()},
        decision.controls.data(), runtime::Scratch(scratch_));
    decision.planned_gap = decision.status == QueryStatus::invalid ? NAN : progress_.planned_gap;
    return decision;
  }

  /// Starts a new play.
  void reset() { progress_ = {}; }

 private:
  using Lookahead = runtime::Lookahead<Physics<typename Export::Game>>;

  int seat_;
  PlayProgress progress_;
  std::array<double, runtime::PlayMemory::size(Export::facts)> numbers_{};
  std::array<std::byte, Export::model.bytes(Export::facts) +
                            Lookahead::bytes(Export::facts, Export::lookahead)>
      scratch_{};
};

/// The safety filter of one player and its allies.
template <class Export>
class Filter {
 public:
  struct Decision {
    QueryStatus status = QueryStatus::invalid;
    Controls<Export> controls{};
    double safety_value = 0;
    bool has_intervened = false;
  };

  explicit Filter(int seat = 0) : seat_(seat) {}

  /// Of `proposed`, it reads and changes only the entries of the player and its allies.
  Decision apply(double time, const State<Export>& state, Controls<Export> proposed) const {
    Bytes scratch;
    const auto result =
        filter().apply(seat_, time, state.data(), proposed.data(), runtime::Scratch(scratch));
    if (result.status == QueryStatus::invalid) proposed.fill(NAN);
    return {result.status, proposed, result.value, result.has_intervened};
  }

  /// The least gap to come, if the player does its best and the others their worst.
  double safety_value(double time, const State<Export>& state) const {
    Bytes scratch;
    double value = 0;
    filter().values(seat_, 1, &time, state.data(), &value, runtime::Scratch(scratch));
    return value;
  }

  /// The safest controls of the player and its allies, and the others' worst.
  Controls<Export> saddle(double time, const State<Export>& state) const {
    Bytes scratch;
    Controls<Export> controls;
    controls.fill(NAN);
    if (filter().knows(seat_))
      filter().saddle_at(seat_, time, 1, state.data(), controls.data(), runtime::Scratch(scratch));
    return controls;
  }

  /// Whether the certificate accepts this start.
  bool covers(const State<Export>& start) const {
    Bytes scratch;
    if (!filter().knows(seat_) || !Export::model.teams[seat_].has(Export::certified_seat))
      return false;
    double clearance = 0;
    filter().clearances(seat_, 1, start.data(), &clearance, runtime::Scratch(scratch));
    return Export::facts.is_start(start.data()) && clearance > Export::threshold;
  }

 private:
  using Bytes = std::array<std::byte, Export::model.bytes(Export::facts)>;

  static runtime::SafetyFilter<Physics<typename Export::Game>> filter() {
    return {Export::physics(), Export::model};
  }

  int seat_;
};

}  // namespace emp::standalone
