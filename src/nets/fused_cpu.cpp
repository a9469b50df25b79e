// Runs the fused operation's tiles on threads, with the widest vectors that this CPU has.

#include <algorithm>

#include "nets/fused.hpp"
#include "nets/vector_targets.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nets/fused_cpu.cpp"
#include <hwy/foreach_target.h>
#include <hwy/aligned_allocator.h>
#include "nets/fused_tile-inl.hpp"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace emp::fused::cpu::HWY_NAMESPACE {
namespace {

/// Runs forward on tiles [begin, end) if `cotangents` is null, and backward otherwise.
template <class T, Activation Sigma>
void run_tiles_with(const Pass<T>& pass, int64_t begin, int64_t end, const T* cotangents,
                    T* result) {
  thread_local hwy::AlignedVector<T> workspace;
  workspace.resize(
      std::max<std::size_t>(workspace.size(), Tile<T, Sigma>::workspace_size(pass.shape)));
  for (int64_t index = begin; index < end; ++index) {
    const TileRows all = TileRows::all(index, pass.rows);
    if (cotangents == nullptr) {
      Tile<T, Sigma>(pass, all, /*is_taped=*/false, workspace.data()).write_jets(result);
      continue;
    }
    const TileRows chosen = all.with_cotangents<T>({cotangents, 1 + pass.shape.inputs});
    if (chosen.count > 0)
      Tile<T, Sigma>(pass, chosen, pass.tape != nullptr, workspace.data())
          .backward(cotangents, result);
  }
}

template <class T>
void run_tiles(const Pass<T>& pass, int64_t begin, int64_t end, const T* cotangents, T* result) {
  switch (pass.shape.activation) {
    case Activation::tanh:
      return run_tiles_with<T, Activation::tanh>(pass, begin, end, cotangents, result);
    case Activation::relu:
      return run_tiles_with<T, Activation::relu>(pass, begin, end, cotangents, result);
    case Activation::sin:
      return run_tiles_with<T, Activation::sin>(pass, begin, end, cotangents, result);
  }
}

}  // namespace
}  // namespace emp::fused::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace emp::fused::cpu {
namespace {

int64_t num_tiles(int64_t rows) { return (rows + tile_rows - 1) / tile_rows; }

/// Threads claim a call's tasks one by one, since tiles differ in cost. The last network goes
/// first, because in EMP it is the costlier one.
template <class T>
void share_out(const Passes<T>& passes, int64_t parts,
               const std::function<void(int network, int64_t part)>& work) {
  // The fewest tiles that outweigh moving the weights and the rows to another core.
  const int64_t tiles_per_task = 1 + 30'000 / passes.shape().num_parameters();
  const int64_t count = passes.count * parts;
  const int64_t tasks = std::min(
      count, std::max<int64_t>(1, passes.count * num_tiles(passes.rows()) / tiles_per_task));
  parallel_tasks(tasks, [&](int64_t task) {
    for (int64_t i = count * task / tasks; i < count * (task + 1) / tasks; ++i)
      work(passes.count - 1 - static_cast<int>(i / parts), i % parts);
  });
}

template <class T>
void dispatch_tiles(const Pass<T>& pass, int64_t begin, int64_t end, const T* cotangents,
                    T* result) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(run_tiles<T>)(pass, begin, end, cotangents, result);
}

}  // namespace

int num_chunks(int64_t rows) {
  // A power of two shares out evenly, and four tiles outweigh the cost of a partial sum.
  int chunks = 1;
  while (chunks < 64 && int64_t{8} * chunks <= num_tiles(rows)) chunks *= 2;
  return chunks;
}

template <class T>
void forward(const Passes<T>& passes, T* jets) {
  share_out(passes, num_tiles(passes.rows()), [&](int network, int64_t tile) {
    dispatch_tiles<T>(passes.of[network], tile, tile + 1, nullptr,
                      jets + passes.first_jet(network));
  });
}

template <class T>
void backward(const Passes<T>& passes, const T* cotangents, const PartialSums<T>& partial) {
  const int64_t tiles = num_tiles(passes.rows());
  share_out(passes, partial.chunks, [&](int network, int64_t chunk) {
    T* sums = partial.gradients[network * partial.chunks + chunk];
    std::fill_n(sums, passes.shape().num_parameters(), T(0));
    dispatch_tiles<T>(passes.of[network], tiles * chunk / partial.chunks,
                      tiles * (chunk + 1) / partial.chunks, cotangents + passes.first_jet(network),
                      sums);
  });
}

template void forward(const Passes<float>&, float*);
template void forward(const Passes<double>&, double*);
template void backward(const Passes<float>&, const float*, const PartialSums<float>&);
template void backward(const Passes<double>&, const double*, const PartialSums<double>&);

}  // namespace emp::fused::cpu
#endif
