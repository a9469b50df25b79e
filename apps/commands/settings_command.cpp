// emp_check --list-settings: docs/settings.md, from the help that each key is bound with.

#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "commands/commands.hpp"
#include "run/experiment.hpp"
#include "run/zero_sum/experiment.hpp"

namespace emp {
namespace {

using Settings = std::vector<Binder::Description>;

/// The defaults for a shipped game, without its config's tuning.
Settings defaults_of(const std::string& game, const std::vector<std::string>& choices) {
  Config config = load_config(game).only({"game"});
  for (const std::string& choice : choices) config.set(choice);
  return is_zero_sum(config) ? zero_sum::Experiment::from(config).settings
                             : Experiment::unchecked(config).settings;
}

class SettingsPage {
 public:
  /// A table with a column for each variant. It leaves out the rows that stand in an earlier one.
  void add(const std::string& title, const std::string& game, const std::string& method,
           const std::vector<std::string>& variants) {
    std::vector<Settings> columns;
    text += fmt::format("\n## {}\n\n| Key |", title);
    for (const std::string& variant : variants) {
      columns.push_back(defaults_of(game, {"method=" + method, variant}));
      text += fmt::format(" `{}` |", variant.substr(variant.find('=') + 1));
    }
    text += fmt::format(" Meaning |\n|---|{}|\n",
                        fmt::join(std::vector<std::string>(variants.size() + 1, "---"), "|"));
    for (const Binder::Description& setting : columns.front()) add_row(setting, columns);
  }

  std::string text =
      "# Settings\n\n"
      "`emp_check --list-settings` writes this page. The defaults are those for Case 1's game and "
      "for the lake, before their configs'\n"
      "tuning, and other games [scale them](games.md#units). An empty cell has the first column's "
      "value. A method's table leaves out\n"
      "the rows that an earlier table has. [Configuration](configuration.md) says how settings "
      "combine.\n";

 private:
  void add_row(const Binder::Description& setting, const std::vector<Settings>& columns) {
    if (setting.help.empty()) return;
    std::string row = fmt::format("| `{}` | {} |", setting.key, setting.value);
    for (const Settings& column : std::span(columns).subspan(1)) {
      const auto other = std::ranges::find(column, setting.key, &Binder::Description::key);
      row += other == column.end() || other->value == setting.value
                 ? " |"
                 : fmt::format(" {} |", other->value);
    }
    const std::string values = fmt::format(
        "{} {} {}", setting.key, setting.value,
        std::ranges::find(columns.back(), setting.key, &Binder::Description::key)->value);
    if (listed_.insert(values + setting.help).second)
      text += fmt::format("{} {} |\n", row, setting.help);
  }

  std::set<std::string> listed_;
};

}  // namespace

CommandResult list_settings(const CommandOptions& /*options*/) {
  const std::vector<std::string> profiles{"profile=fast", "profile=paper"};
  SettingsPage page;
  page.add("EMP, the solvers and the evaluation", "case1", "emp",
           {"recipe=anchored", "recipe=newton", "recipe=self_supervised", "profile=paper"});
  for (const auto& [title, method] : {std::pair{"Worst-case safety", "reach"},
                                      {"EHPINN", "ehpinn"},
                                      {"EPIML", "epiml"},
                                      {"EPPO", "eppo"},
                                      {"MADDPG", "maddpg"}})
    page.add(title, "case1", method, profiles);
  for (const auto& [title, method] :
       {std::pair{"SAL-DG, and the evaluation of zero-sum games", "saldg"},
        {"DDPG", "ddpg"},
        {"TD3", "td3"}})
    page.add(title, "lady_in_the_lake", method, profiles);
  return {page.text};
}

}  // namespace emp
