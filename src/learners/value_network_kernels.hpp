#pragma once

#include "emp/core/rows.hpp"
#include "emp/runtime/scaling.hpp"

namespace emp {

/// A pass of `scaling.hpp` for functions that share their inputs. A row of the launch is a row of
/// the MLPs: a function's, a player's, and a point's.
template <class T>
struct ScalingRows {
  static constexpr int most_functions = 2;

  struct Function {
    T scale = 1;
    T scale_rate = 0;
    Rows<T> jets;           ///< Or their cotangents.
    bool is_blank = false;  ///< Whether the jets hold nothing yet to add to.
  };

  Scaling<T> scaling;
  Function functions[most_functions];
  Rows<T> mlp;  ///< The MLPs' inputs, jets or cotangents.
};

template <class T>
void run(const Launch& launch, const ScalingRows<T>& rows, ScalingPass pass);

}  // namespace emp
