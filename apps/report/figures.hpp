#pragma once

/// The figures that reports are made of.

#include "emp/sim/controller.hpp"
#include "learners/training_log.hpp"
#include "report/page.hpp"
#include "report/track.hpp"

namespace emp {

/// A plotly figure without data. Its title and labels must explain it when it is saved alone.
Json empty_figure(const std::string& title, const std::string& x_label, const std::string& y_label);

/// Numbers for a figure, rounded to keep the page small. A matrix gives a list of rows.
Json plotted(const Tensor& numbers);

/// The style of a figure's line with this index. The first thirty all differ.
Json line_style(std::size_t index);

/// For what is unsafe, and for nothing else.
inline constexpr const char* danger_colour = "#d62728";

/// Each loss, and each validation figure.
void add_log(Page& page, const TrainingLog& log);

/// A figure of gaps, with a line at zero.
Json gap_figure(const std::string& title, const std::string& x_label, const std::string& y_label);

/// The game's own views, or else a plane of two states, with `truths` dotted beside `tracks`.
void add_views(Page& page, const Signature& info, const std::vector<Track>& tracks,
               const std::vector<Track>& truths);

/// A replay in the game's views, and the states and controls over time. `truth` may be empty.
void add_replay(Page& page, const Signature& info, const Track& track, const Track& truth);

/// The same with the gaps, and the closest approach marked. `least_gap` is the play's score.
void add_replay(Page& page, const Game& game, const Track& track, const Track& truth,
                double least_gap);

/// What is known of N states at t = 0, for each player: [P, N]. Either may be undefined.
struct SliceValues {
  Tensor costs;
  Tensor worst_constraints;
};

/// Maps of those values over two states, around the starts. `source` is a sentence that says where
/// the values come from.
void add_slices(Page& page, const Signature& info, const std::string& source,
                const std::function<SliceValues(const Tensor&)>& values_at);

/// The edge of an unsafe set, where `worst_at` of states [N, x] is zero.
struct Outline {
  std::string label;
  Json line;
  std::function<Tensor(const Tensor&)> worst_at;
};

/// Several outlines on one of those slices. `varied` is a state that they set themselves, or -1.
void add_outlines(Page& page, const Signature& info, const std::string& title,
                  const std::string& caption, const std::vector<Outline>& outlines,
                  int varied = -1);

/// Scores and the unsafe set against each parameter of `game.ranges`.
void add_parameter_figures(Page& page, const Signature& info, const Json& by_parameter,
                           const Policy& policy);

/// The state that is shown against the first. Where the players have equally many, it is the second
/// player's first.
int second_state(const Signature& info);

}  // namespace emp
