#include <iostream>

#include "emp/evaluate.hpp"
#include "emp/train.hpp"

// Usage: study CONFIG [SECTION.KEY=VALUE...]
int main(int argc, char** argv) try {
  const emp::Config config =
      emp::load_config(argc > 1 ? argv[1] : "case1", {argv + std::min(argc, 2), argv + argc});
  const emp::TrainedModel model = emp::train(config);
  const emp::Scores scores = emp::evaluate(model);
  const emp::ControllerScore& alone = scores.controllers.at("network");
  std::cout << name_of(scores.verdict.status()) << ": " << alone.collisions << " of "
            << alone.starts << " plays collide\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
