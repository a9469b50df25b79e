#pragma once

#include <vector>

#include "emp/core/tensor_file.hpp"
#include "nets/mlp.hpp"

namespace emp {

enum class OptimiserKind : std::uint8_t {
  adam,
  /// Muon (Jordan et al., 2024) for the square hidden matrices, and Adam for the rest. Its steps
  /// have equal singular values, so rare directions such as a near collision learn as fast as
  /// others.
  muon,
};

struct OptimiserOptions {
  OptimiserKind kind = OptimiserKind::muon;
  double beta2 = 0.99;
  double muon_rate = 3;          ///< Muon's learning rate over Adam's.
  double max_gradient_norm = 0;  ///< For each network. 0 sets no limit.
};

/// Makes the network's first layer as it would be on uncorrelated inputs of one size, and returns
/// that map of (input, 1). An Optimiser that is given the map takes its steps in those terms too.
/// The network itself still reads the plain `inputs` [N, inputs], so nothing else has to know.
///
/// Plays fill a thin part of the domain, along which positions, speeds and time move together. What
/// matters is across it, such as the distance between two cars on a long road.
Tensor whiten_inputs(const Mlp& network, const Tensor& inputs, double max_gain);

/// Keeps its rate and step count in tensors. `torch::optim::Adam` keeps them on the host, where the
/// replay of a CUDA graph would freeze them.
class Optimiser {
 public:
  /// `variables` are trained beside the networks. `rate_factors` are numbers on the device that
  /// scale the learning rate: none, or one for each network and then each variable. `input_maps`
  /// are none, or one for each network: see `whiten_inputs`.
  Optimiser(const std::vector<Mlp>& networks, const std::vector<Tensor>& variables,
            std::vector<Tensor> rate_factors, const OptimiserOptions& options,
            const std::vector<Tensor>& input_maps = {});

  const std::vector<Tensor>& parameters() const { return parameters_; }

  /// The moments and counts, as the tensors that a step updates in place.
  NamedTensors memory() const;

  /// May change `gradients`.
  void step(const std::vector<Tensor>& gradients, const Tensor& learning_rate);

 private:
  struct State {
    MlpShape shape;
    Tensor parameters;
    Tensor mean;
    Tensor square;
    Tensor count;
    Tensor momentum;    ///< Muon's. Undefined without it.
    Tensor directions;  ///< A view of `directions_`, likewise.
    Tensor input_map;
  };

  void add(const Tensor& parameters, const MlpShape& shape);
  void orthogonalise_directions() const;

  OptimiserOptions options_;
  std::vector<Tensor> parameters_;
  std::vector<Tensor> rate_factors_;
  std::vector<State> states_;
  Tensor directions_;  ///< Of all square matrices that Muon moves: [matrices, width, width].
};

}  // namespace emp
