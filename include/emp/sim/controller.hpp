#pragma once

#include "emp/games/batched.hpp"

namespace emp {

/// A feedback law.
class Controller {
 public:
  virtual ~Controller() = default;

  /// What it would play in each player's seat: [N, u], with the type and device of the states.
  virtual Tensor controls(const States& at) const = 0;
};

/// A learned controller that also predicts how the game will go.
class Policy : public Controller {
 public:
  struct Prediction {
    Tensor cost_to_go;        ///< [P, N]
    Tensor worst_constraint;  ///< The largest c still to come: [P, N].
  };

  virtual Prediction predict(const States& at) const = 0;
};

}  // namespace emp
