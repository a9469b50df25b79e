#pragma once

#include <functional>
#include <memory>
#include <utility>

#include "emp/games/batched.hpp"

namespace emp {

namespace runtime {
class Law;
}

/// A feedback law.
class Controller {
 public:
  virtual ~Controller() = default;

  /// What it would play in each player's seat: [N, u], with the type and device of the states.
  virtual Tensor controls(const States& at) const = 0;

  /// The same law without LibTorch, if it has such a form. That is what is scored and exported.
  virtual std::shared_ptr<const runtime::Law> plain_law() const { return nullptr; }
};

/// A controller from a function.
class FeedbackLaw final : public Controller {
 public:
  explicit FeedbackLaw(std::function<Tensor(const States&)> law) : law_(std::move(law)) {}
  Tensor controls(const States& at) const override { return law_(at); }

 private:
  std::function<Tensor(const States&)> law_;
};

/// A learned controller that also predicts how the game will go.
class Policy : public Controller {
 public:
  /// A part that the method does not learn is undefined.
  struct Prediction {
    Tensor cost_to_go;        ///< [P, N]
    Tensor worst_constraint;  ///< The largest c still to come: [P, N].
  };

  virtual Prediction predict(const States& at) const = 0;

  /// A controller for one batch of plays, which may remember their past. It refers to this policy.
  virtual std::unique_ptr<Controller> start_plays() const {
    return std::make_unique<FeedbackLaw>([this](const States& at) { return controls(at); });
  }
};

}  // namespace emp
