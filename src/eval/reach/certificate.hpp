#pragma once

#include "eval/reach/opponents.hpp"

namespace emp {

/// Bounds on the share of accepted starts from which a team collides with any of its opponents.
///
/// A start is accepted if its clearance (see `SafetyFilter`) is above a threshold. One sample sets
/// that, and another gives the bound. It refers to the contest.
class WorstCaseCertifier {
 public:
  /// Gives the team's controller for a batch of plays.
  using MakeController = std::function<std::unique_ptr<Controller>()>;

  explicit WorstCaseCertifier(const Contest& contest);

  Json certify(const std::string& name, const MakeController& make, bool is_filtered) const;

 private:
  struct Sample {
    Tensor starts;
    Tensor clearances;
  };

  Sample with_clearances(const Tensor& starts) const;
  /// From the starts with a clearance above `threshold`: [opponents, those starts].
  Tensor collisions(const Sample& sample, double threshold, const MakeController& make,
                    bool is_filtered) const;

  const Contest& contest_;
  Sample calibration_;
  Sample test_;
};

}  // namespace emp
