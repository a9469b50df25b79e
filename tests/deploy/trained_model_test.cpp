#include "emp/deploy/trained_model.hpp"

#include <cmath>

#include "support/random_runs.hpp"

namespace emp {
namespace {

TEST(TrainedModel, AnswersLikeThePolicyForOneStateOrMany) {
  const TrainedModel model(random_run("lopsided"));
  const States at = random_states(model.game().info(), 30);
  const Answers answers = model.query(1, at);
  EXPECT_TRUE(is_close(answers.values, model.policy().predict(at).cost_to_go[1], 1e-5));
  EXPECT_TRUE(is_close(answers.safeties, model.policy().predict(at).worst_constraint[1], 1e-5));
  EXPECT_TRUE(is_close(answers.controls, model.policy().controls(at).slice(1, 2), 1e-5));
  EXPECT_TRUE(is_close(
      answers.gradients,
      finite_differences([&](const Tensor& x) { return model.query(1, {at.times, x}).values; },
                         at.values, 1e-2),
      1e-3));

  const Answer one =
      model.query(1, at.times[0].item<double>(), std::span(at.values.data_ptr<double>(), 3));
  EXPECT_EQ(one.value, answers.values[0].item<double>());
  EXPECT_EQ(one.controls, std::vector{answers.controls[0].item<double>()});
}

TEST(TrainedModel, SaysWhenAQueryIsOutOfRange) {
  const TrainedModel model(random_run("lopsided"));
  const std::vector<double> state{0, 50, 1};  // Any heading is inside.
  EXPECT_EQ(model.query(0, 2, state).status, QueryStatus::ok);
  EXPECT_EQ(model.query(0, 1, std::vector<double>{9, 0, 1}).status, QueryStatus::outside_domain);
  EXPECT_EQ(model.query(0, 2.5, state).status, QueryStatus::past_horizon);
  EXPECT_EQ(model.query(0, 2.5, state).controls, model.query(0, 2, state).controls);
  for (const Answer& answer : {model.query(2, 1, state), model.query(0, -1, state),
                               model.query(0, 1, std::vector<double>{NAN, 0, 1})}) {
    EXPECT_EQ(answer.status, QueryStatus::invalid);
    EXPECT_TRUE(std::isnan(answer.controls[0]));
  }
  EXPECT_TRUE(mentions(error_of([&] { model.query(0, 1, std::vector{1.0}); }), {"3 states"}));
}

TEST(TrainedModel, AnswersLikeThePolicyForEveryShapeOfNetwork) {
  for (const std::string network :
       {"{width: 5, depth: 1}", "{width: 48, depth: 2, activation: relu}", "{width: 128, depth: 4}",
        "{width: 20, activation: sin, backend: reference}"}) {
    const TrainedModel model(random_run("queue", {"network=" + network}));
    // 23 rows leave blocks of every size. Far outside the domain, tanh is saturated.
    const States at = random_states(model.game().info(), 23);
    at.values[0].mul_(network.contains("sin") ? 1 : 100);
    const Answers answers = model.query(2, at);
    EXPECT_TRUE(is_close(answers.values, model.policy().predict(at).cost_to_go[2], 1e-4))
        << network;
    EXPECT_TRUE(is_close(answers.controls, model.policy().controls(at).slice(1, 2), 1e-4))
        << network;
  }
}

}  // namespace
}  // namespace emp
