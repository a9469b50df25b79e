#include "deploy/export.hpp"

#include <algorithm>
#include <cmath>
#include <regex>
#include <span>
#include <sstream>

#include <c10/util/Type.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"
#include "deploy/namespace_name.hpp"
#include "emp/config/config.hpp"
#include "emp/core/errors.hpp"
#include "emp/core/sources.hpp"
#include "learners/emp/networks.hpp"

namespace emp {
namespace {

constexpr const char* preamble =
    R"(// The controller of the game '{game}', written by emp_export. It needs C++20 and nothing else,
// and never allocates.
//
// It holds the NETWORK controller alone, without the look-ahead. Its collision figures are those
// under `controllers.network` in the run's metrics.json.
//
//     const {name}::Answer answer = {name}::query(player, time, state);
//
// state: {states}.
// answer.controls, by player: {controls}.
// answer.status is ok, outside_domain, past_horizon or invalid. Also: value, gradient and safety.

#pragma once

#include <vector>

#define EMP_REGISTER_GAME(Class, name) static_assert(true)
)";

constexpr const char* interface = R"(
#undef EMP_REGISTER_GAME

namespace emp::exported {{

inline constexpr double inf = std::numeric_limits<double>::infinity();
inline constexpr MlpShape shape{{{inputs}, {width}, {depth}, Activation::{activation}, {adaptive}}};
inline constexpr standalone::Setting settings[] = {{{settings}}};
{arrays}
}}  // namespace emp::exported

namespace {name} {{

using Status = emp::QueryStatus;
using State = std::array<double, {num_states}>;
using Answer = emp::standalone::Answer<::{type}>;
inline constexpr double horizon = {horizon};

[[maybe_unused]] static Answer query(int player, double time, const State& state) {{
  using namespace emp::exported;
  static const auto controller = emp::standalone::Controller<::{type}, shape>{{
      {{{{}}, {{{lowest}}}, {{{highest}}}, {{{scales}}}}},
      horizon,
      {{{lower}}},
      {{{upper}}},
      {cost},
      {safety},
      {safety_branch}, {safety_threshold:#}}}.with(settings);
  return controller.query(player, time, state);
}}

/// A batch: one answer for each time and state. The spans must be of one size.
[[maybe_unused]] static void query(int player, std::span<const double> times, std::span<const State> states,
                                   std::span<Answer> answers) {{
  for (std::size_t i = 0; i < answers.size(); ++i) answers[i] = query(player, times[i], states[i]);
}}

}}  // namespace {name}
)";

std::string_view source_of(const GameInfo& info) {
  const std::regex registration("EMP_REGISTER_GAME\\([^\")]*\"([^\"]*)\"");
  for (const std::string_view text : embedded_sources(SourceGroup::games)) {
    for (std::cregex_iterator match(text.begin(), text.end(), registration), end; match != end;
         ++match) {
      if ((*match)[1] == info.name) return text;
    }
  }
  throw InputError(fmt::format(
      "the source of '{}' is not in this program. Build it with emp_add_games", info.name));
}

/// Without the lines that refer to other files of the library.
std::string flatten(std::string_view source, const GameInfo& info, bool is_runtime) {
  std::string result;
  std::istringstream lines{std::string(source)};
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("#pragma once") || line.starts_with("#include \"emp/") ||
        line.starts_with("#include <emp/"))
      continue;
    if (line.starts_with("#include \"") && is_runtime) continue;
    if (line.starts_with("#include \""))
      throw InputError(
          fmt::format("only a game in one file can be exported, and '{}' has {}", info.name, line));
    result += line + "\n";
  }
  return result;
}

std::string list(const std::vector<double>& numbers) {
  // fmt writes `inf`, which the header defines.
  return fmt::format("{:#}", fmt::join(numbers, ", "));
}

std::string array(const std::string& name, const Tensor& tensor) {
  constexpr int64_t numbers_per_line = 6;
  std::string text = fmt::format("inline constexpr float {}[] = {{\n", name);
  for (const Tensor& line : tensor.detach().cpu().flatten().split(numbers_per_line)) {
    text += fmt::format("    {:.8e}F,\n",
                        fmt::join(std::span(line.data_ptr<float>(), line.numel()), "F, "));
  }
  return text + "};\n";
}

/// Appends the branch's arrays to `arrays`, and returns its `standalone::Branch`.
std::string branch(const std::string& name, const ValueNetwork& network, std::string& arrays) {
  arrays += array(name + "_features", network.features());
  std::vector<std::string> owners;
  for (const Mlp& mlp : network.networks())
    arrays +=
        array(owners.emplace_back(fmt::format("{}_{}", name, owners.size())), mlp.parameters());
  return fmt::format("{{{{{}}}, {}_features, {:.8e}F, {}}}", fmt::join(owners, ", "), name,
                     network.form().scale, network.form().meets_terminal_cost);
}

std::string game_settings(const Config& game) {
  std::string text;
  for (const auto& [key, entry] : game.entries()) {
    for (const std::string& item : entry.items) {
      const std::optional<double> number = item == "true" || item == "false"
                                               ? std::optional<double>(item == "true")
                                               : parse_number(item);
      if (number)
        text += fmt::format("\n    {{{:?}, {:#}}},", key.substr(key.find('.') + 1), *number);
    }
  }
  return text;
}

std::vector<double> gap_scales(const GameInfo& info, const Config& game) {
  std::vector<double> scales;
  for (const std::string& constraint : info.constraint_names) {
    const Entry* entry = game.find("game.gap_scales." + constraint);
    scales.push_back(entry != nullptr ? parse_number(entry->items[0]).value_or(1) : 1);
  }
  return scales;
}

}  // namespace

std::string export_header(const StoredRun& run, const std::string& name) {
  const GameInfo& info = run.game->info();
  const std::string type = std::regex_replace(c10::demangle(info.type_name),
                                              std::regex("\\(anonymous namespace\\)::"), "");
  check_namespace_name(name, type);
  const Config game = Config::parse(info.settings, "game");
  const MlpShape& shape = run.epigraph_policy().networks().cost.networks().front().shape();
  const Box domain = info.wrapped_domain();

  std::string code;
  for (const std::string_view source : embedded_sources(SourceGroup::runtime))
    code += flatten(source, info, /*is_runtime=*/true);
  code += flatten(source_of(info), info, /*is_runtime=*/false);
  std::string arrays;
  const std::string cost = branch("cost", run.epigraph_policy().networks().cost, arrays);
  const std::string safety = branch("safety", run.epigraph_policy().networks().safety, arrays);
  using fmt::arg;
  code += fmt::format(
      interface, arg("name", name), arg("inputs", shape.inputs), arg("width", shape.width),
      arg("depth", shape.depth),
      arg("activation", activation_names.at(static_cast<std::size_t>(shape.activation))),
      arg("adaptive", shape.adaptive_slope), arg("settings", game_settings(game)),
      arg("arrays", arrays), arg("num_states", info.num_states()), arg("type", type),
      arg("horizon", info.horizon), arg("lowest", list(info.controls.lower)),
      arg("highest", list(info.controls.upper)), arg("scales", list(gap_scales(info, game))),
      arg("lower", list(domain.lower)), arg("upper", list(domain.upper)), arg("cost", cost),
      arg("safety", safety),
      arg("safety_threshold", run.epigraph_policy().settings().safety_threshold),
      arg("safety_branch", run.epigraph_policy().settings().safety_branch));

  std::vector<std::string> controls;
  for (int player = 0; player < info.players; ++player) {
    const auto own = std::span(info.control_names)
                         .subspan(info.first_control(player), info.num_controls(player));
    controls.push_back(fmt::format("{} for {}", fmt::join(own, ", "), player));
  }
  // Its own namespace lets the header stand beside the library, and beside other exports.
  return fmt::format(preamble, arg("game", info.name), arg("name", name),
                     arg("states", fmt::format("{}", fmt::join(info.state_names, ", "))),
                     arg("controls", fmt::format("{}", fmt::join(controls, "; ")))) +
         std::regex_replace(code, std::regex("\\bemp\\b"), name + "_detail");
}

}  // namespace emp
