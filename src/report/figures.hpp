#pragma once

/// The figures that reports are made of.

#include "emp/learners/training_log.hpp"
#include "emp/report/page.hpp"
#include "emp/report/track.hpp"

namespace emp {

/// A plotly figure without data.
Json empty_figure(const std::string& title, const std::string& x_label, const std::string& y_label);

/// Numbers for a figure, rounded to keep the page small. A matrix gives a list of rows.
Json plotted(const Tensor& numbers);

/// Each loss, and each validation figure.
void add_log(Page& page, const TrainingLog& log);

/// One line for each row of `values` [N, moments], and a line at zero.
Json many_lines(const std::string& title, const Tensor& times, const Tensor& values);

/// The game's own views, or else a plane of two states, with `truths` dotted beside `tracks`.
void add_views(Page& page, const Signature& info, const std::vector<Track>& tracks,
               const std::vector<Track>& truths);

/// The views with a replay, and the states and controls over time. `truth` may be empty.
void add_replay(Page& page, const Signature& info, const Track& track, const Track& truth);

/// A map with this title gets a contour at zero.
inline constexpr const char* unsafe_set_title = "Worst constraint to come: unsafe above 0";

/// Maps of functions of the state at t = 0, around the starts. `functions` gives each one's title
/// and values [N] from states [N, x].
using NamedValues = std::vector<std::pair<std::string, Tensor>>;
void add_slices(Page& page, const Signature& info,
                const std::function<NamedValues(const Tensor&)>& functions);

}  // namespace emp
