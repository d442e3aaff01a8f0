#pragma once

#include <span>
#include <string_view>

#include <kex/detail/plan.hpp>

namespace kex::detail {

/// Bounds as a nest, innermost first.
struct IndexSpace : Nest {
  /// Throws Error, naming the loop, if the number of indices overflows.
  IndexSpace(std::string_view label, std::span<const std::int64_t> first,
             std::span<const std::int64_t> last, bool first_is_innermost);

  Indices begin;
  std::int64_t size;
  bool fits_int = false;  ///< whether the innermost index does
};

}  // namespace kex::detail
