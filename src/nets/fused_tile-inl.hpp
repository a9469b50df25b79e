// The fused operation on one tile of rows. Highway includes this once for each instruction set.
#if defined(EMP_NETS_FUSED_TILE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef EMP_NETS_FUSED_TILE_INL
#undef EMP_NETS_FUSED_TILE_INL
#else
#define EMP_NETS_FUSED_TILE_INL
#endif

#include <algorithm>
#include <array>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include "nets/tile_rows.hpp"

HWY_BEFORE_NAMESPACE();
namespace emp::fused::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// One term A·B of a product. A's cell (i, k) is `a[i * a_row + k * a_column]`.
template <class T>
struct Term {
  const T* a;
  int64_t a_row;
  int64_t a_column;
  const T* b;
  int64_t b_row;
  int64_t inner;
};

/// Rows of a register block: as many as leave registers for B.
inline constexpr int block_rows = HWY_REGISTERS >= 32 ? 8 : 4;

constexpr int64_t whole_blocks(int64_t rows) {
  return (rows + block_rows - 1) / block_rows * block_rows;
}

/// `multiply` for the rows from `row` on that fill one register block.
template <int Rows, int Vectors, class T, std::size_t NumTerms, class Finish>
HWY_INLINE void multiply_rows(const std::array<Term<T>, NumTerms>& terms, int64_t row,
                              int64_t columns, const Finish& finish) {
  constexpr hn::ScalableTag<T> d;
  constexpr int64_t lanes = hn::MaxLanes(d);
  for (int64_t column = 0; column < columns; column += Vectors * lanes) {
    hn::Vec<decltype(d)> sums[Rows][Vectors];
    for (auto& line : sums) {
      for (auto& sum : line) sum = hn::Zero(d);
    }
    for (const Term<T>& term : terms) {
      const T* a = term.a + row * term.a_row;
      const T* b = term.b + column;
      HWY_UNROLL(4)
      for (int64_t k = 0; k < term.inner; ++k, a += term.a_column, b += term.b_row) {
        HWY_UNROLL(8)
        for (int i = 0; i < Rows; ++i) {
          const auto factor = hn::Set(d, a[i * term.a_row]);
          for (int v = 0; v < Vectors; ++v) {
            sums[i][v] = hn::MulAdd(factor, hn::Load(d, b + v * lanes), sums[i][v]);
          }
        }
      }
    }
    HWY_UNROLL(8)
    for (int i = 0; i < Rows; ++i) {
      HWY_UNROLL(2)
      for (int v = 0; v < Vectors; ++v) finish(row + i, column + v * lanes, sums[i][v]);
    }
  }
}

/// Computes a sum of products in register blocks, and hands each vector of the result to
/// `finish(row, column, vector)` while it is still in its register.
template <int Vectors, class T, std::size_t NumTerms, class Finish>
HWY_INLINE void multiply(const std::array<Term<T>, NumTerms>& terms, int64_t rows, int64_t columns,
                         const Finish& finish) {
  int64_t row = 0;
  if constexpr (block_rows == 4) {
    // Eight sums only just hide the latency of their multiply-adds, and twelve still fit.
    for (const int64_t end = whole_blocks(rows); end - row >= 6 && end - row != 8; row += 6)
      multiply_rows<6, Vectors>(terms, row, columns, finish);
  }
  for (; row < rows; row += block_rows)
    multiply_rows<block_rows, Vectors>(terms, row, columns, finish);
}

/// tanh to an absolute error of 2e-7, in a third of the instructions of Highway's.
template <class D>
HWY_INLINE hn::Vec<D> quick_tanh(D d, hn::Vec<D> x) {
  if constexpr (sizeof(hn::TFromD<D>) == sizeof(double)) {
    return hn::CallTanh(d, x);
  } else {
    // Lambert's continued fraction for tanh(x/2), and then the doubling formula.
    const auto limit = hn::Set(d, 9.0F);
    const auto half = hn::Mul(hn::Set(d, 0.5F), hn::IfThenElse(hn::Gt(hn::Abs(x), limit),
                                                               hn::CopySignToAbs(limit, x), x));
    const auto square = hn::Mul(half, half);
    const auto horner = [&](float c1, float c2, float c3) HWY_ATTR {
      const auto high = hn::MulAdd(hn::Set(d, c3), square, hn::Set(d, c2));
      return hn::MulAdd(hn::MulAdd(high, square, hn::Set(d, c1)), square, hn::Set(d, 1.0F));
    };
    const auto p = hn::Mul(half, horner(17325.0F / 135135, 378.0F / 135135, 1.0F / 135135));
    const auto q = horner(62370.0F / 135135, 3150.0F / 135135, 28.0F / 135135);
    return hn::Div(hn::Mul(hn::Add(p, p), q), hn::MulAdd(p, p, hn::Mul(q, q)));
  }
}

/// The passes of `fused.hpp` on one tile. It borrows its working memory.
template <class T, Activation Sigma>
class Tile {
 public:
  static int64_t workspace_size(const MlpShape& shape) {
    const int64_t planes = 2 * PackedLayout{shape}.padded_inputs() + 2 * shape.depth * shape.width;
    return planes * tile_rows + tape_size(shape, tile_rows);
  }

  /// Fills the tape with the chosen rows. `pass.tape` holds them already if `is_taped`.
  Tile(const Pass<T>& pass, const TileRows& chosen, bool is_taped, T* workspace)
      : shape_(pass.shape),
        layout_{shape_},
        width_(shape_.width),
        padded_(layout_.padded_inputs()),
        packed_(pass.packed),
        folded_(pass.packed + layout_.folded()),
        chosen_(chosen),
        rows_(whole_blocks(chosen.count)),
        directed_rows_(whole_blocks(chosen.directed)),
        inputs_(workspace),
        directions_(inputs_ + tile_rows * padded_),
        scratch_(directions_ + tile_rows * padded_),
        tape_(scratch_ + 2 * shape_.depth * tile_rows * width_) {
    load_rows(pass.inputs, shape_.inputs, rows_, inputs_);
    T* kept = pass.tape != nullptr ? pass.tape + tape_size(shape_, chosen.first) : nullptr;
    if (kept != nullptr && chosen.are_in_place()) tape_ = kept;
    if (!is_taped) {
      forward();
    } else if (tape_ != kept) {
      gather_tape(kept);
    }
  }

  void write_jets(T* all_jets) const {
    const int64_t size = 1 + shape_.inputs;
    T* jets = all_jets + chosen_.first * size;
    times_transposed<1>(0, taped(0).deltas, rows_,
                        [=, used = chosen_.count](int64_t row, int64_t column, V sum) HWY_ATTR {
                          if (row < used)
                            hn::StoreN(sum, d, jets + row * size + 1 + column, size - 1 - column);
                        });
    const T* values = taped(shape_.depth - 1).values;
    const T* weights = folded_ + shape_.output_weights();
    for (int64_t row = 0; row < chosen_.count; ++row) {
      V sum = hn::Zero(d);
      for (int64_t j = 0; j < width_; j += lanes) {
        sum = hn::MulAdd(hn::Load(d, values + row * width_ + j), hn::Load(d, weights + j), sum);
      }
      jets[row * size] = hn::ReduceSum(d, sum) + folded_[shape_.output_bias()];
    }
  }

  /// Adds this tile's share to `gradient`.
  void backward(const T* cotangents, T* gradient) const {
    const int64_t size = 1 + shape_.inputs;
    load_rows(cotangents + 1, size, directed_rows_, directions_);
    std::array<T, tile_rows> seeds{};
    for (int row = 0; row < chosen_.count; ++row) seeds[row] = cotangents[chosen_[row] * size];

    tangent_pass();
    start_reverse_pass(seeds, gradient);
    for (int layer = shape_.depth - 1; layer >= 0; --layer) {
      scale_deltas(layer, seeds);
      add_layer_gradient(layer, gradient);
      if (layer == 0) break;
      const Layer below = taped(layer - 1);
      T* below_adjoints = adjoints(layer - 1);
      times_transposed<2>(layer, adjoints(layer), directed_rows_,
                          [=, width = width_](int64_t row, int64_t column, V sum) HWY_ATTR {
                            const int64_t at = row * width + column;
                            hn::Store(
                                hn::MulAdd(below.slope(at), sum, hn::Load(d, below_adjoints + at)),
                                d, below_adjoints + at);
                          });
    }
  }

 private:
  static constexpr hn::ScalableTag<T> d{};
  static constexpr int64_t lanes = hn::MaxLanes(d);
  using V = hn::Vec<hn::ScalableTag<T>>;

  /// One layer's planes on the tape, and all that depends on the activation.
  struct Layer {
    T* values;    // h
    T* deltas;    // δ
    T* cosines;   // σ', for sin
    T* adjoints;  // g, for sin

    /// Stores σ(a) and returns σ'(a).
    HWY_INLINE V activate(int64_t at, V a) const {
      if constexpr (Sigma == Activation::tanh) {
        hn::Store(quick_tanh(d, a), d, values + at);
      } else if constexpr (Sigma == Activation::relu) {
        hn::Store(hn::IfThenZeroElse(hn::Lt(a, hn::Zero(d)), a), d, values + at);
      } else {
        V sine;
        V cosine;
        hn::SinCos(d, a, sine, cosine);
        hn::Store(sine, d, values + at);
        hn::Store(cosine, d, cosines + at);
      }
      return slope(at);
    }

    HWY_INLINE V slope(int64_t at) const {
      const V h = hn::Load(d, values + at);
      if constexpr (Sigma == Activation::tanh) return hn::NegMulAdd(h, h, hn::Set(d, 1));
      if constexpr (Sigma == Activation::relu)
        return hn::IfThenElseZero(hn::Gt(h, hn::Zero(d)), hn::Set(d, 1));
      return hn::Load(d, cosines + at);
    }

    HWY_INLINE void store_adjoint(int64_t at, V slope, V adjoint) const {
      hn::Store(hn::Mul(slope, adjoint), d, deltas + at);
      if constexpr (Sigma == Activation::sin) hn::Store(adjoint, d, adjoints + at);
    }

    /// σ''(a) ⊙ g.
    HWY_INLINE V curvature(int64_t at) const {
      const V h = hn::Load(d, values + at);
      if constexpr (Sigma == Activation::tanh)
        return hn::Mul(hn::Mul(hn::Set(d, -2), h), hn::Load(d, deltas + at));
      if constexpr (Sigma == Activation::relu) return hn::Zero(d);
      return hn::Neg(hn::Mul(h, hn::Load(d, adjoints + at)));
    }
  };

  Layer taped(int64_t layer) const {
    const int64_t plane = tile_rows * width_;
    T* first = tape_ + layer * tape_planes(Sigma) * plane;
    if constexpr (Sigma == Activation::sin)
      return {first, first + plane, first + 2 * plane, first + 3 * plane};
    return {first, first + plane, nullptr, nullptr};
  }
  T* tangents(int64_t layer) const { return scratch_ + 2 * layer * tile_rows * width_; }  // ḣ
  T* adjoints(int64_t layer) const { return tangents(layer) + tile_rows * width_; }       // ā

  /// Copies this tile's rows of `inputs` numbers. The padding is zero, so it adds to no gradient.
  void load_rows(const T* source, int64_t stride, int64_t rows, T* target) const {
    for (int64_t row = 0; row < rows; ++row) {
      for (int64_t j = 0; j < padded_; j += lanes) {
        const bool is_data = row < chosen_.count && j < shape_.inputs;
        hn::Store(is_data ? hn::LoadN(d, source + chosen_[row] * stride + j, shape_.inputs - j)
                          : hn::Zero(d),
                  d, target + row * padded_ + j);
      }
    }
  }

  template <class Finish>
  HWY_INLINE void times_weights(int layer, const T* left, int64_t rows,
                                const Finish& finish) const {
    const Term<T> term{left,   layout_.transposed_stride(layer),
                       1,      folded_ + shape_.weights(layer),
                       width_, shape_.fan_in(layer)};
    multiply<2>(std::array{term}, rows, width_, finish);
  }

  template <int Vectors, class Finish>
  HWY_INLINE void times_transposed(int layer, const T* left, int64_t rows,
                                   const Finish& finish) const {
    const Term<T> term{
        left,  width_, 1, packed_ + layout_.transposed(layer), layout_.transposed_stride(layer),
        width_};
    multiply<Vectors>(std::array{term}, rows, shape_.fan_in(layer), finish);
  }

  void forward() const {
    const int last = shape_.depth - 1;
    const T* output_weights = folded_ + shape_.output_weights();
    for (int layer = 0; layer <= last; ++layer) {
      const Layer tape = taped(layer);
      const T* bias = folded_ + shape_.bias(layer);
      const bool is_last = layer == last;
      times_weights(layer, layer == 0 ? inputs_ : taped(layer - 1).values, rows_,
                    [=, width = width_](int64_t row, int64_t column, V sum) HWY_ATTR {
                      const int64_t at = row * width + column;
                      const V slope = tape.activate(at, hn::Add(sum, hn::Load(d, bias + column)));
                      if (is_last)
                        tape.store_adjoint(at, slope, hn::Load(d, output_weights + column));
                    });
    }
    for (int layer = last; layer > 0; --layer) {
      const Layer below = taped(layer - 1);
      times_transposed<2>(layer, taped(layer).deltas, rows_,
                          [=, width = width_](int64_t row, int64_t column, V adjoint) HWY_ATTR {
                            const int64_t at = row * width + column;
                            below.store_adjoint(at, below.slope(at), adjoint);
                          });
    }
  }

  void gather_tape(const T* kept) const {
    for (int64_t plane = 0; plane < shape_.depth * tape_planes(Sigma); ++plane) {
      const T* source = kept + plane * tile_rows * width_;
      T* target = tape_ + plane * tile_rows * width_;
      // The padding takes any finite numbers, since its cotangents are zero.
      for (int64_t row = 0; row < rows_; ++row) {
        const T* from = source + chosen_.offsets[row < chosen_.count ? row : 0] * width_;
        for (int64_t j = 0, width = width_; j < width; j += lanes)
          hn::Store(hn::Load(d, from + j), d, target + row * width + j);
      }
    }
  }

  /// Writes ḣ, and the curvature's part of ā.
  void tangent_pass() const {
    for (int layer = 0; layer < shape_.depth; ++layer) {
      const Layer tape = taped(layer);
      T* tangent = tangents(layer);
      T* adjoint = adjoints(layer);
      times_weights(layer, layer == 0 ? directions_ : tangents(layer - 1), directed_rows_,
                    [=, width = width_](int64_t row, int64_t column, V rate) HWY_ATTR {
                      const int64_t at = row * width + column;
                      const V slope = tape.slope(at);
                      const V curvature = tape.curvature(at);
                      hn::Store(hn::Mul(slope, rate), d, tangent + at);
                      hn::Store(hn::Mul(curvature, rate), d, adjoint + at);
                    });
    }
  }

  /// Completes the last layer's ā, and adds the output layer's gradient.
  void start_reverse_pass(const std::array<T, tile_rows>& seeds, T* gradient) const {
    const Layer tape = taped(shape_.depth - 1);
    const T* tangent = tangents(shape_.depth - 1);
    T* adjoint = adjoints(shape_.depth - 1);
    const int64_t end = directed_rows_ * width_;
    for (int64_t j = 0, width = width_; j < width; j += lanes) {
      const V weights = hn::Load(d, folded_ + shape_.output_weights() + j);
      V sum = hn::Zero(d);
      for (int64_t row = 0, at = j; at < end; ++row, at += width) {
        const V seed = hn::Set(d, seeds[row]);
        sum = hn::Add(sum,
                      hn::MulAdd(seed, hn::Load(d, tape.values + at), hn::Load(d, tangent + at)));
        hn::Store(hn::MulAdd(tape.slope(at), hn::Mul(seed, weights), hn::Load(d, adjoint + at)), d,
                  adjoint + at);
      }
      for (int64_t row = directed_rows_; row < rows_; ++row)
        sum = hn::MulAdd(hn::Set(d, seeds[row]), hn::Load(d, tape.values + row * width + j), sum);
      add_to(gradient + shape_.output_weights() + j, sum);
    }
    T sum = 0;
    for (const T seed : seeds) sum += seed;
    gradient[shape_.output_bias()] += sum;
  }

  /// Without a direction, the reverse pass would only repeat forward's: ā = ȳ δ.
  void scale_deltas(int layer, const std::array<T, tile_rows>& seeds) const {
    const T* deltas = taped(layer).deltas;
    T* adjoint = adjoints(layer);
    for (int64_t row = directed_rows_, width = width_; row < rows_; ++row) {
      const V seed = hn::Set(d, seeds[row]);
      for (int64_t at = row * width; at < (row + 1) * width; at += lanes)
        hn::Store(hn::Mul(seed, hn::Load(d, deltas + at)), d, adjoint + at);
    }
  }

  void add_layer_gradient(int layer, T* gradient) const {
    const int64_t stride = layout_.transposed_stride(layer);
    const int64_t fan_in = shape_.fan_in(layer);
    const T* adjoint = adjoints(layer);
    const std::array terms{Term<T>{layer == 0 ? inputs_ : taped(layer - 1).values, 1, stride,
                                   adjoint, width_, chosen_.count},
                           Term<T>{layer == 0 ? directions_ : tangents(layer - 1), 1, stride,
                                   taped(layer).deltas, width_, chosen_.directed}};
    T* weights = gradient + shape_.weights(layer);
    multiply<2>(terms, fan_in, width_,
                [=, width = width_](int64_t row, int64_t column, V sum) HWY_ATTR {
                  if (row < fan_in) add_to(weights + row * width + column, sum);
                });
    for (int64_t j = 0; j < width_; j += lanes) {
      V sum = hn::Zero(d);
      for (int64_t row = 0; row < rows_; ++row)
        sum = hn::Add(sum, hn::Load(d, adjoint + row * width_ + j));
      add_to(gradient + shape_.bias(layer) + j, sum);
    }
  }

  static HWY_INLINE void add_to(T* target, V amount) {
    hn::Store(hn::Add(hn::Load(d, target), amount), d, target);
  }

  MlpShape shape_;
  PackedLayout layout_;
  int64_t width_;
  int64_t padded_;
  const T* packed_;
  const T* folded_;
  TileRows chosen_;
  // These two are rounded up to whole register blocks.
  int64_t rows_;
  int64_t directed_rows_;
  T* inputs_;
  T* directions_;
  T* scratch_;
  T* tape_;
};

}  // namespace emp::fused::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
