#pragma once

#include "emp/core/rows.hpp"
#include "emp/learners/frame.hpp"

namespace emp {

template <class T>
void run(const Launch& launch, const Frame<T>& frame, FramePass pass, Rows<const T> source,
         Rows<T> target);

}  // namespace emp
