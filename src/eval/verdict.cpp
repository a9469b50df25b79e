#include "emp/eval/verdict.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace emp {

void Verdict::add(Status status, std::string finding, std::string advice) {
  if (status == Status::ok) return;
  const auto place =
      std::ranges::find_if(reasons, [&](const Reason& other) { return other.status < status; });
  reasons.insert(place, {status, std::move(finding), std::move(advice)});
}

Json Verdict::to_json() const {
  Json result{{"status", name_of(status())}, {"reasons", Json::array()}, {"advice", Json::array()}};
  for (const Reason& reason : reasons) {
    result["reasons"].push_back(reason.finding);
    result["advice"].push_back(reason.advice);
  }
  return result;
}

std::string_view name_of(Verdict::Status status) {
  constexpr std::array names{"ok", "doubtful", "failed"};
  return names.at(static_cast<std::size_t>(status));
}

}  // namespace emp
