#pragma once

#include "emp/core/rows.hpp"
#include "emp/runtime/scaling.hpp"

namespace emp {

template <class T>
void run(const Launch& launch, const Scaling<T>& scaling, ScalingPass pass, Rows<const T> source,
         Rows<T> target);

}  // namespace emp
