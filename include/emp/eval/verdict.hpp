#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "emp/core/json.hpp"

namespace emp {

/// Whether a training, evaluation or solve worked, and if not, why and what to try.
struct Verdict {
  enum class Status : std::uint8_t {
    ok,
    doubtful,  ///< The figures may mislead, or the controller is worse than it should be.
    failed,    ///< Do not use the result. The app keeps its files, and exits with status 1.
  };
  struct Reason {
    Status status = Status::doubtful;
    std::string finding;  ///< A whole sentence, with its figures.
    std::string advice;   ///< The next thing to try.
  };

  /// Ignores a reason whose status is `ok`, and keeps the worst first.
  void add(Status status, std::string finding, std::string advice);
  Status status() const { return reasons.empty() ? Status::ok : reasons.front().status; }

  /// As `metrics.json` holds it: `status`, `reasons`, and `advice` for each reason.
  Json to_json() const;

  std::vector<Reason> reasons;
};

std::string_view name_of(Verdict::Status status);

/// The sizes of a fault above which a result is doubtful, and has failed.
struct Limits {
  double doubtful;
  double failed;

  /// A size that is not a number has failed.
  Verdict::Status judge(double size) const {
    if (size <= doubtful) return Verdict::Status::ok;
    return size <= failed ? Verdict::Status::doubtful : Verdict::Status::failed;
  }
};

/// The share of starts from which a solver finds nothing.
inline constexpr Limits unsolved_limits{0.01, 0.5};

}  // namespace emp
