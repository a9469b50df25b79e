#include "commands/reach_results.hpp"

#include <fmt/format.h>

namespace emp {

std::vector<Summary::Table> reach_tables(const Json& score) {
  Summary::Table value{
      fmt::format("The safety value of player {}", score["player"].dump()),
      {},
      {{"Starts that it calls safe",
        {out_of(score["predicted_safe"], score["starts"])},
        fmt::format("The value is the least gap to come, if the player does its best and its "
                    "opponents their worst. Here it is above the margin of {}.",
                    figure(score["margin"]))},
       {"Mean error against the worst play",
        {figure(score["value_mae"])},
        "Against the least gap that any of the opponents below brings about."}}};
  if (const auto grid = score.find("grid"); grid != score.end()) {
    value.rows.push_back(
        {"Mean squared error against the grid",
         {figure(grid->at("mse"))},
         fmt::format("At t = 0, on {} points among the starts.", grid->at("points").dump())});
    value.rows.push_back({"Starts on the wrong side of zero", {percent(grid->at("wrong_share"))}});
    value.rows.push_back(
        {"Starts that the grid calls unsafe", {percent(grid->at("unsafe_share"))}});
  }
  Summary::Table plays{"Collisions of the safest controls",
                       {"in all starts", "in those called safe"}};
  for (const auto& [opponent, found] : score["opponents"].items()) {
    plays.rows.push_back({fmt::format("Against the {} opponent", opponent),
                          {out_of(found["collisions"], score["starts"]),
                           out_of(found["false_safe"], score["predicted_safe"])}});
  }
  return {value, plays};
}

Summary::Table worst_case_table(const Json& certificate) {
  Summary::Table table{
      "Certificate of the " + certificate["controller"].get<std::string>(),
      {},
      {{"Starts accepted",
        {out_of(certificate["accepted"], certificate["starts"])},
        fmt::format("Fresh starts from which a simulated worst-case play keeps a gap above {}. "
                    "Against opponents, the safety value must be above that too.",
                    figure(certificate["threshold"]))}}};
  for (const auto& [opponent, collisions] : certificate["collisions_by_opponent"].items())
    table.rows.push_back({fmt::format("Collisions with the {} opponent", opponent),
                          {out_of(collisions, certificate["accepted"])}});
  table.rows.push_back(
      {"Collisions in all", {out_of(certificate["collisions"], certificate["accepted"])}});
  table.rows.push_back(
      {"Collision rate in accepted starts",
       {fmt::format("at most {}, with confidence 1 - {}", percent(certificate["bound"]),
                    figure(certificate["significance"]))},
       "The one-sided Clopper-Pearson bound."});
  if (const auto truth = certificate.find("ground_truth"); truth != certificate.end()) {
    table.rows.push_back({"Accepted, where the grid is safe",
                          {fmt::format("{} of {}", percent(truth->at("accepted_share")),
                                       truth->at("collision_free").dump())}});
  }
  return table;
}

}  // namespace emp
