#include "emp/learners/losses.hpp"

#include <ranges>
#include <stdexcept>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace emp {

const Tensor& Batch::operator[](std::string_view name) const {
  const auto found = tensors_.find(name);
  if (found == tensors_.end()) {
    throw std::out_of_range(fmt::format("the batch has no tensor '{}'. It has: {}", name,
                                        fmt::join(std::views::keys(tensors_), ", ")));
  }
  return found->second;
}

}  // namespace emp
