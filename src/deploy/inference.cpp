// Importance sampling over the parameters, on a batch of the model's own plays.
//
// The true start and the players' departures from the model are unknown too. Both move a play
// nearly linearly, so a few more plays give their effects, and they are integrated out exactly.

#include <numbers>
#include <numeric>

#include <ATen/TensorOperators.h>
#include <Eigen/Cholesky>
#include <fmt/format.h>

#include "core/matrix.hpp"
#include "emp/infer.hpp"
#include "run/experiment.hpp"
#include "sim/plain_game.hpp"

namespace emp {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

/// A departure of one control from the model is a sum of this many cosines over the observed time.
constexpr int departure_waves = 3;

class Inference {
 public:
  Inference(const TrainedModel& model, RowMatrix observed, VectorXd times,
            const InferOptions& options)
      : info_(model.game().info()),
        options_(options),
        n_(info_.num_moving_states()),
        observed_(std::move(observed)),
        times_(std::move(times)),
        physics_(model.game()),
        law_(plain_law(model.game(), model.policy())),
        start_(as_vector(info_.starts.centre_and_corners().front())),
        noise_(n_) {
    constexpr int most_periods = 20;
    const EvaluationSettings& settings = model.run().experiment->evaluation;
    const double span = times_[times_.size() - 1] - times_[0];
    grid_ = TimeGrid::covering(span, std::max(settings.control_period, span / most_periods),
                               8 * settings.integration_step);
    for (int i = 0; i < n_; ++i) {
      noise_[i] = std::max(roughness(i), 1e-4 * info_.domain.width(i));
      if (!std::isnan(observed_(0, i))) start_[i] = observed_(0, i);
    }
    spread_ = noise_;
    for (int i = 0; i < n_; ++i) {
      if (std::isnan(observed_(0, i))) spread_[i] = info_.starts.width(i) / 3;
    }
  }

  std::vector<Estimate> run() {
    search(48);
    const Sample sample = search(std::min(256 * info_.num_ranged(), 2048) / 2);
    std::vector<Estimate> estimates;
    for (int i = n_; i < info_.num_states(); ++i) estimates.push_back(summarise(sample, i));
    return estimates;
  }

 private:
  struct Sample {
    RowMatrix starts;
    VectorXd weights;
  };

  static VectorXd as_vector(const std::vector<double>& numbers) {
    return VectorXd::Map(numbers.data(), std::ssize(numbers));
  }

  /// The deviation of white noise, from divided third differences, which smooth motion hardly has.
  double roughness(int state) const {
    double sum = 0;
    int count = 0;
    for (int first = 0; first + 3 < times_.size(); ++first) {
      Eigen::Vector4d factors = Eigen::Vector4d::Ones();
      for (int i = 0; i < 16; ++i) {
        if (i / 4 != i % 4) factors[i / 4] /= times_[first + i / 4] - times_[first + i % 4];
      }
      const double difference = factors.normalized().dot(observed_.col(state).segment<4>(first));
      if (std::isnan(difference)) continue;
      sum += difference * difference;
      ++count;
    }
    return std::sqrt(sum / std::max(count, 1));
  }

  /// Each play's misses at the observations, as a column. Row j + u w of `departures`, if it has
  /// any rows, is the size of wave w on control j, for each play. `efforts` takes each control's
  /// root mean square from idle, in the first play.
  MatrixXd misses(RowMatrix states, const MatrixXd& departures, VectorXd* efforts = nullptr) const {
    const auto rows = static_cast<int>(states.rows());
    const int m = info_.num_controls();
    const double period = grid_.control_period.duration;
    const VectorXd zeros = VectorXd::Zero(states.cols());
    RowMatrix controls(rows, m);
    RowMatrix next = states;
    VectorXd idle(m);
    MatrixXd result(times_.size() * n_, rows);
    for (int k = 0, seen = 0; k < grid_.periods; ++k, states = next) {
      const double time = times_[0] + k * period;
      law_->play(time, rows, states.data(), info_.is_receding(), controls.data(),
                 thread_scratch<Inference>(law_->bytes()));
      runtime::idle_controls(physics_, time, 1, states.data(), zeros.data(), idle.data());
      if (efforts != nullptr)
        *efforts += (controls.row(0).transpose() - idle).cwiseAbs2() / grid_.periods;
      for (int wave = 0; wave * m < departures.rows(); ++wave) {
        controls += std::cos(std::numbers::pi * wave * (k + 0.5) / grid_.periods) *
                    departures.middleRows(wave * m, m).transpose();
      }
      physics_.run(rows, Advance<double>{{{&time}, {states.data(), states.cols()}},
                                         {controls.data(), m},
                                         grid_.control_period,
                                         {next.data(), next.cols()}});
      for (; seen < times_.size() && (times_[seen] <= time + period || k + 1 == grid_.periods);
           ++seen) {
        const double share = (times_[seen] - time) / period;
        for (int i = 0; i < rows * n_; ++i) {
          const int state = i % n_;
          const double miss = physics_.facts.difference(
              std::lerp(states(i / n_, state), next(i / n_, state), share), observed_(seen, state),
              state);
          result(seen * n_ + state, i / n_) = std::isnan(observed_(seen, state)) ? 0 : miss;
        }
      }
    }
    if (efforts != nullptr) *efforts = efforts->cwiseSqrt();
    return result;
  }

  /// The effects on the misses of one prior deviation of each unknown: the start's states, and then
  /// the departures.
  MatrixXd effects_around(const VectorXd& start) const {
    const int m = info_.num_controls();
    VectorXd efforts = VectorXd::Zero(m);
    misses(start.transpose(), {}, &efforts);
    const int count = n_ + m * departure_waves;
    RowMatrix starts = start.transpose().replicate(1 + count, 1);
    MatrixXd departures = MatrixXd::Zero(m * departure_waves, 1 + count);
    for (int i = 0; i < n_; ++i) starts(1 + i, i) += spread_[i] / 10;
    for (int i = 0; i < departures.rows(); ++i) {
      const int wave = i / m;
      departures(i, 1 + n_ + i) =
          options_.model_error * (efforts[i % m] + 0.02 * info_.controls.width(i % m)) / (1 + wave);
    }
    const MatrixXd all = misses(starts, departures);
    MatrixXd effects = all.rightCols(count).colwise() - all.col(0);
    effects.leftCols(n_) *= 10 * start_prior;
    return effects;
  }

  /// Departures are not as smooth as their waves. So however exact the data are, a state's noise is
  /// no less than what the waves do to it.
  void allow_for_rough_departures(const MatrixXd& effects) {
    const VectorXd squares = effects.rowwise().squaredNorm();
    noise_ = noise_.cwiseMax(squares.reshaped(n_, times_.size()).rowwise().mean().cwiseSqrt());
  }

  /// Weighs evenly spread candidates, and moves the start to the best one's.
  Sample search(int count) {
    Sample sample{start_.transpose().replicate(count, 1)};
    const RandomStream random(Purpose::checks);
    // Roberts's sequence of low discrepancy, in any number of dimensions.
    double ratio = 2;
    for (int i = 0; i < 40; ++i) ratio = std::pow(1 + ratio, 1.0 / (info_.num_ranged() + 1));
    for (int row = 0; row < count; ++row) {
      for (int i = 0; i < info_.num_states(); ++i) {
        double& entry = sample.starts(row, i);
        if (i < n_) {
          entry += jitter_ * spread_[i] * random.uniform(row * n_ + i, -1, 1);
        } else {
          entry =
              info_.domain.lower[i] +
              info_.domain.width(i) * std::fmod(0.5 + (row + 1) * std::pow(ratio, n_ - 1 - i), 1);
        }
      }
    }
    const MatrixXd raw = misses(sample.starts, {});
    const auto scaled = [&](const MatrixXd& columns) -> MatrixXd {
      return noise_.cwiseInverse().replicate(times_.size(), 1).asDiagonal() * columns;
    };
    Eigen::Index best = 0;
    scaled(raw).colwise().squaredNorm().minCoeff<Eigen::PropagateNumbers>(&best);
    const MatrixXd raw_effects = effects_around(sample.starts.row(best));
    allow_for_rough_departures(raw_effects.rightCols(raw_effects.cols() - n_));
    const MatrixXd effects = scaled(raw_effects);
    const MatrixXd precision =
        effects.transpose() * effects + MatrixXd::Identity(effects.cols(), effects.cols());
    const MatrixXd unknowns = -precision.ldlt().solve(effects.transpose() * scaled(raw));
    const MatrixXd left = scaled(raw) + effects * unknowns;
    const VectorXd squares = left.colwise().squaredNorm() + unknowns.colwise().squaredNorm();
    const double least = squares.minCoeff<Eigen::PropagateNumbers>(&best);
    // What even the best candidate leaves unexplained counts as noise.
    const double excess =
        std::max(1.0, least / static_cast<double>(observed_.array().isFinite().count()));
    sample.weights = (-(squares.array() - least) / (2 * excess)).exp();
    sample.weights = sample.weights.array().isFinite().select(sample.weights, 0);
    sample.weights /= sample.weights.sum();
    start_.head(n_) = sample.starts.row(best).head(n_).transpose() +
                      start_prior * spread_.cwiseProduct(unknowns.col(best).head(n_));
    jitter_ = 0.5;
    return sample;
  }

  Estimate summarise(const Sample& sample, int state) const {
    const auto values = sample.starts.col(state);
    std::vector<int> order(values.size());
    std::ranges::iota(order, 0);
    std::ranges::sort(order, {}, [&](int row) { return values[row]; });
    const auto quantile = [&](double share) {
      return values[*std::ranges::find_if(order.begin(), order.end() - 1, [&](int row) {
        return (share -= sample.weights[row]) <= 0;
      })];
    };
    // Each candidate stands for a cell of the ranges.
    const double width = info_.domain.width(state);
    const double cell = width * std::pow(values.size(), -1.0 / info_.num_ranged());
    Estimate found{info_.state_names[state], values.dot(sample.weights),
                   std::max(quantile(0.025) - cell / 2, info_.domain.lower[state]),
                   std::min(quantile(0.975) + cell / 2, info_.domain.upper[state])};
    found.is_identified = found.upper - found.lower < 0.7 * width;
    return found;
  }

  /// The start's prior deviation, in `spread_`. The first row is among the data, so it is wide.
  static constexpr double start_prior = 10;

  const GameInfo& info_;
  InferOptions options_;
  int n_;
  RowMatrix observed_;
  VectorXd times_;
  PlainGame physics_;
  std::shared_ptr<const runtime::Law> law_;
  TimeGrid grid_;
  VectorXd start_;
  VectorXd noise_;       ///< Of each observed state.
  VectorXd spread_;      ///< How far the start may be from `start_`.
  double jitter_ = 1.5;  ///< Near a tie, the side that a play takes depends on its start.
};

}  // namespace

std::vector<Estimate> infer(const TrainedModel& model, const States& observed,
                            const InferOptions& options) {
  const GameInfo& info = model.game().info();
  if (info.num_ranged() == 0)
    throw InputError("there is nothing to infer, since this model was trained without game.ranges");
  const Tensor times = observed.times.to(at::kCPU, at::kDouble).contiguous();
  const Tensor states = observed.values.to(at::kCPU, at::kDouble).contiguous();
  const int64_t rows = times.numel();
  if (rows < 5 || states.sizes() != at::IntArrayRef{rows, info.num_moving_states()} ||
      states.isinf().any().item<bool>() || states.isnan().all().item<bool>()) {
    throw InputError(
        fmt::format("an observed motion needs five or more rows of a time and {} states",
                    info.num_moving_states()));
  }
  const double end = info.is_receding() ? INFINITY : info.horizon * (1 + 1e-6);
  if (!(times.diff().gt(0).all() & times.ge(0).all() & times.lt(end).all()).item<bool>())
    throw InputError(
        fmt::format("the observed times must rise, and lie from 0 to {}", info.horizon));
  return Inference(model, RowMatrix::Map(states.data_ptr<double>(), rows, states.size(1)),
                   VectorXd::Map(times.data_ptr<double>(), rows), options)
      .run();
}

}  // namespace emp
