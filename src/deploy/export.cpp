#include "deploy/export.hpp"

#include <regex>
#include <span>
#include <sstream>

#include <c10/util/Type.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/files.hpp"
#include "core/text.hpp"
#include "deploy/header_text.hpp"
#include "deploy/namespace_name.hpp"
#include "emp/core/errors.hpp"
#include "emp/core/sources.hpp"
#include "games/source/compiler.hpp"
#include "games/source/loader.hpp"
#include "learners/emp/networks.hpp"
#include "learners/reach/policy.hpp"
#include "run/experiment.hpp"

namespace emp {
namespace {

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

/// Writes the runtime's data as C++ initialisers, and collects the arrays that they point to.
class DataWriter {
 public:
  std::string arrays;

  std::string write(const runtime::Facts& facts) {
    std::vector<std::string> spans;
    for (const runtime::Numbers numbers :
         {facts.owners, facts.lowest, facts.highest, facts.lower, facts.upper, facts.is_periodic,
          facts.first_lower, facts.first_upper, facts.guesses, facts.corners, facts.recentring})
      spans.push_back(write(numbers));
    return fmt::format("{{{}, {}, {}, {}, {}, {}, {:#}, {{{:#}, {}}},\n      {}}}", facts.players,
                       facts.states, facts.controls, facts.constraints, facts.features,
                       facts.ranged, facts.horizon, facts.period.duration, facts.period.substeps,
                       fmt::join(spans, ", "));
  }

  std::string write(const PlainEpigraph& plain) {
    const runtime::EpigraphModel& model = plain.model;
    const std::string cost = write(model.cost, plain.weights);
    return fmt::format("runtime::EpigraphModel model{{{}, {}, {}, {:#}}}", cost,
                       write(model.safety, plain.weights), model.plays_safety_branch,
                       model.safety_threshold);
  }

  std::string write(const ReachPolicy& policy) {
    const runtime::ReachModel& model = policy.model();
    std::vector<std::string> parts{write(model.value, policy.weights()), "{{"};
    for (const runtime::Team team : model.teams)
      parts.back() += fmt::format("{{{}}}, ", team.members);
    parts.back() += "}}";
    parts.push_back(write(model.assumed_lowest));
    parts.push_back(write(model.assumed_highest));
    return fmt::format("runtime::ReachModel model{{{}, {:#}, {:#}}}", fmt::join(parts, ", "),
                       model.margin, model.rate);
  }

 private:
  std::string write(runtime::Numbers numbers) {
    std::string name = fmt::format("numbers_{}", count_++);
    arrays += fmt::format("inline constexpr std::array<double, {}> {}{{{:#}}};\n", numbers.size(),
                          name, fmt::join(numbers, ", "));
    return name;
  }

  std::string write(const float* pointer, const PlainNetworks& weights) {
    constexpr int64_t numbers_per_line = 6;
    if (pointer == nullptr) return "nullptr";
    std::string& name = names_[pointer];
    if (!name.empty()) return name;
    name = fmt::format("weights_{}", count_++);
    arrays += fmt::format("alignas(64) inline constexpr float {}[] = {{\n", name);
    for (const Tensor& line : weights.at(pointer).flatten().split(numbers_per_line)) {
      arrays += fmt::format("    {:.8e}F,\n",
                            fmt::join(std::span(line.data_ptr<float>(), line.numel()), "F, "));
    }
    arrays += "};\n";
    return name;
  }

  std::string write(const runtime::ValueFunction& function, const PlainNetworks& weights) {
    const MlpShape& shape = function.shape;
    std::string packed;
    for (const float* own : function.packed) packed += write(own, weights) + ", ";
    return fmt::format(
        "\n      {{{{{}, {}, {}, Activation::{}, {}}}, {{{}}}, {}, {:.8e}F, {}, {}}}", shape.inputs,
        shape.width, shape.depth, activation_names.at(static_cast<std::size_t>(shape.activation)),
        shape.adaptive_slope, packed, write(function.features, weights), function.scale,
        function.vanishes_at_horizon, function.shared_states);
  }

  int count_ = 0;
  std::map<const float*, std::string> names_;
};

/// The initialiser of its `Model`, whose game then reads the settings.
std::string model_of(const GameInfo& info, const Config& game) {
  const auto setting = [&](const char* key) {
    const Entry* entry = game.find(key);
    return entry != nullptr ? parse_number(entry->items[0]).value_or(0) : 0;
  };
  return fmt::format("{{{{}}, {{{:#}}}, {{{:#}}}, {{{:#}}}, {:#}, {:#}}}",
                     fmt::join(info.controls.lower, ", "), fmt::join(info.controls.upper, ", "),
                     fmt::join(info.units.gaps, ", "), setting("game.penalty_weight"),
                     setting("game.penalty_sharpness"));
}

std::string introduction(const GameInfo& info, const std::string& name, bool is_filter,
                         const Json& certificate) {
  std::vector<std::string> controls;
  for (int player = 0; player < info.players; ++player) {
    const auto own = std::span(info.control_names)
                         .subspan(info.first_control(player), info.num_controls(player));
    controls.push_back(fmt::format("{} for {}", fmt::join(own, ", "), player));
  }
  using fmt::arg;
  const std::string bound =
      certificate.is_null()
          ? "This run has no certificate, so no start is covered. emp_eval --certify makes one."
          : fmt::format(
                "On a sample, at most {:.3g}% of the covered starts collide, with {:.4g}% "
                "confidence.",
                100 * certificate.at("bound").get<double>(),
                100 * certificate.at("confidence").get<double>());
  return fmt::format(
             fmt::runtime(is_filter ? header_text::filter_usage : header_text::controller_usage),
             arg("game", info.name), arg("name", name)) +
         fmt::format(header_text::preamble, arg("certificate", bound),
                     arg("states", fmt::to_string(fmt::join(info.state_names, ", "))),
                     arg("controls", fmt::to_string(fmt::join(controls, "; "))));
}

Json describe(const Box& box) { return {box.lower, box.upper}; }

}  // namespace

std::string export_header(const StoredRun& run, const std::string& name, const Json& certificate) {
  const GameInfo& info = run.game->info();
  const std::string type = std::regex_replace(c10::demangle(info.type_name),
                                              std::regex("\\(anonymous namespace\\)::"), "");
  check_namespace_name(name, type);
  const Config game = Config::parse(info.settings, "game");
  const EvaluationSettings& evaluation = run.experiment->evaluation;
  const LookaheadSettings& lookahead = evaluation.lookahead;
  const bool is_filter = run.experiment->learning.reach.has_value();

  std::string code;
  for (const std::string_view source : embedded_sources(SourceGroup::runtime))
    code += flatten(source, info, /*is_runtime=*/true);
  code += flatten(source_of_game(info.name), info, /*is_runtime=*/false);
  DataWriter writer;
  const std::string facts =
      writer.write(PlainGame(*run.game, evaluation.grid(info).control_period).facts);
  const std::string model =
      is_filter ? writer.write(run.reach_policy()) : writer.write(run.epigraph_policy().plain());
  const double unmet = is_filter ? runtime::infinity : -runtime::infinity;
  using fmt::arg;
  code += fmt::format(
      header_text::data, arg("name", name), arg("type", type), arg("settings", game_settings(game)),
      arg("arrays", writer.arrays), arg("facts", facts), arg("model", model),
      arg("lookahead",
          fmt::format("{{{:#}, {:#}, {}, {}, {:#}}}", lookahead.margin, lookahead.longest_opening,
                      lookahead.durations, lookahead.escapes, lookahead.tolerance)),
      arg("threshold", certificate.is_null() ? unmet : certificate.at("threshold").get<double>()),
      arg("seat", certificate.is_null() ? 0 : certificate.value("player", 1) - 1),
      arg("game_model", model_of(info, game)));
  code += is_filter ? header_text::filter_names : header_text::controller_names;
  // Its own namespace lets the header stand beside the library, and beside other exports.
  return introduction(info, name, is_filter, certificate) +
         std::regex_replace(code, std::regex("\\bemp\\b"), name + "_detail") +
         fmt::format("\n}}  // namespace {}\n", name);
}

Json export_library(const StoredRun& run, const Json& certificate) {
  const GameInfo& info = run.game->info();
  const bool is_filter = run.experiment->learning.reach.has_value();
  const std::string text =
      fmt::format("{}\n#define EMP_IS_FILTER {:d}\n#include \"emp/deploy/c_interface.hpp\"\n",
                  export_header(run, "controller", certificate), is_filter);
  const std::filesystem::path source =
      cache_folder() / "games" /
      fmt::format("controller_{:016x}.cpp", std::hash<std::string>()(text));
  create_directories(source.parent_path());
  write_file(source, text);
  std::vector<int> guarded;
  for (int player = 0; is_filter && player < info.players; ++player) {
    if (run.reach_policy().model().teams.at(player).members != 0) guarded.push_back(player);
  }
  const TimeGrid grid = run.experiment->evaluation.long_grid(info);
  return {{"library", compiled(source).string()},
          {"is_filter", is_filter},
          {"guarded_players", guarded},
          {"state_names", info.state_names},
          {"control_names", info.control_names},
          {"control_owners", info.control_owners},
          {"constraint_names", info.constraint_names},
          {"parameter_picks", info.picks},
          {"control_bounds", describe(info.controls)},
          {"starts", describe(info.picked_starts())},
          {"horizon", info.horizon},
          {"is_receding", info.is_receding()},
          {"control_period", grid.control_period.duration},
          {"periods", grid.periods}};
}

}  // namespace emp
