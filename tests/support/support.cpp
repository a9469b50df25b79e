#include "support/support.hpp"

#include <cstdlib>
#include <map>

#include <ATen/TensorOperators.h>
#include <ATen/ops/stack.h>

#include "core/device.hpp"

namespace emp {

Config test_config(const std::string& name, const Overrides& overrides) {
  const std::map<std::string, std::string> configs{{"lopsided", R"(
game:
  name: lopsided
  horizon: 2
  controls: {turn: [-2, 2], push: [-1, 3], pull: [-3, 3]}
  starts: {x: [-0.5, 0], heading: [-3, 3], y: [0.8, 1.5]}
  domain: {x: [-1.5, 2], y: [-1, 3]}
  penalty_weight: 50
  gap_scales: {wall: 0.3, spacing: 0.5}
network: {cost_scale: 10}
)"},
                                                   {"linear_quadratic", R"(
game:
  name: linear_quadratic
  horizon: 1
  controls: {u: [-20, 20]}
  starts: {x: [-2, 2]}
  domain: {x: [-2, 2]}
  penalty_weight: 0
  gap_scales: {wall: 1}
network: {cost_scale: 2}
)"},
                                                   {"apart", R"(
game: {name: apart, horizon: 1, controls: {u: [-2, 2]}, starts: {x: [-1, 1]}, domain: {x: [-1.5, 1.5]}}
)"},
                                                   {"three_pulls", R"(
game: {name: three_pulls, horizon: 1, controls: {u: [-20, 20]}, starts: {x: [-2, 2]}, domain: {x: [-2, 2]}}
)"},
                                                   {"alone", R"(
game: {name: alone, horizon: 1, controls: {u: [-2, 2]}, starts: {x: [-1, 1]}, domain: {x: [-1.5, 1.5]}}
)"},
                                                   {"queue", R"(
game:
  name: queue
  horizon: 1
  controls: {u: [-4, 4]}
  starts: {x_1: [-2, -1.5], x_2: [-0.3, 0.3], x_3: [1.5, 2]}
  domain: {x: [-2, 2]}
  penalty_weight: 50
  gap_scales: {next: 0.3, previous: 0.3}
)"},
                                                   {"tug", R"(
game:
  name: tug
  controls: {a: [-3, 3], b: [-3, 3]}
  start: {x: 1.5, y: 0}
  starts: {x: [0.5, 2], y: [-1, 1]}
  domain: {x: [0, 2], y: [-1, 3]}
)"},
                                                   {"hills", R"(
game:
  name: hills
  horizon: 1
  height: {at: [-1, 0, 0.5, 1], values: [0, 1, 1, 3]}
  controls: {u: [-50, 50]}
  starts: {x: [-1, 1]}
  domain: {x: [-2, 2]}
)"},
                                                   {"chase", R"(
method: reach
game:
  name: chase
  horizon: 1
  controls: {run: [-1, 1], chase: [-2, 2]}
  starts: {x_1: [0, 2], x_2: [-1, 0]}
  domain: {x: [-2, 4]}
reach: {players: [1]}
levelset: {points: {x: 41}}
)"},
                                                   {"carts", R"(
game:
  name: carts
  horizon: 2
  controls: {u: [-4, 4]}
  starts: {x_1: [0, 1], x_2: [5, 6], v: [1, 3]}
  domain: {x: [0, 12], v: [0, 4]}
  gap_scales: {spacing: 0.3}
)"},
                                                   {"flawed", R"(
game: {name: flawed, horizon: 1, controls: {u: [-1, 1]}, starts: {x: [0, 1]}, domain: {x: [-2, 2]}}
)"}};
  Config config = configs.contains(name) ? Config::parse(configs.at(name), name)
                                         : Config::read(find_config(name));
  for (const std::string& assignment : overrides) config.set(assignment);
  return config;
}

std::shared_ptr<const Game> test_game(const std::string& name, const Overrides& overrides) {
  return make_game(Binder(test_config(name, overrides)));
}

Tensor random_tensor(at::IntArrayRef sizes, int seed) {
  return sample_box({{-1}, {1}}, RandomStream(Purpose::checks, 1000 + seed),
                    c10::multiply_integers(sizes))
      .view(sizes);
}

States random_states(const GameInfo& info, int64_t count) {
  return {(random_tensor(count) + 1) * (info.horizon / 2),
          sample_box(info.domain, RandomStream(Purpose::checks, 999), count)};
}

Mlp test_network(const MlpShape& shape, Backend backend, at::ScalarType type) {
  Mlp network(shape, backend, RandomStream(Purpose::weights), type);
  const Tensor tail = network.parameters().detach().slice(0, shape.output_weights());
  tail.add_(0.3 * random_tensor(tail.sizes()));
  return network;
}

testing::AssertionResult is_close(const Tensor& actual, const Tensor& expected, double tolerance) {
  if (actual.sizes() != expected.sizes()) {
    return testing::AssertionFailure()
           << "sizes " << actual.sizes() << " are not " << expected.sizes();
  }
  const Tensor wanted = expected.cpu().to(at::kDouble);
  const auto error = ((actual.cpu() - wanted).abs() / (1 + wanted.abs())).max().item<double>();
  return testing::AssertionResult(error <= tolerance)
         << "the error is " << error << ", with " << tolerance << " allowed";
}

Tensor finite_differences(const std::function<Tensor(const Tensor&)>& f, const Tensor& x,
                          double step) {
  std::vector<Tensor> slopes;
  for (int64_t i = 0; i < x.size(-1); ++i) {
    const Tensor shift = x.new_zeros(x.size(-1));
    shift[i] = step;
    slopes.push_back((f(x + shift) - f(x - shift)) / (2 * step));
  }
  return at::stack(slopes, -1);
}

testing::AssertionResult mentions(const std::string& text, const std::vector<std::string>& parts) {
  for (const std::string& part : parts) {
    if (!text.contains(part))
      return testing::AssertionFailure() << "no \"" << part << "\" in: " << text;
  }
  return testing::AssertionSuccess();
}

const std::filesystem::path& scratch_folder() {
  static const std::filesystem::path folder = [] {
    std::string pattern = std::filesystem::temp_directory_path() / "emp tést XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot create " + pattern);
    return pattern;
  }();
  return folder;
}

}  // namespace emp

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  emp::use_threads(1);  // CTest runs several tests at once.
  setenv("EMP_CACHE_DIR", (emp::scratch_folder() / "cache").c_str(), 1);
  const int status = RUN_ALL_TESTS();
  std::filesystem::remove_all(emp::scratch_folder());
  return status;
}
