#include <kex/detail/index_space.hpp>

#include <string>
#include <utility>

#include <kex/error.hpp>

namespace kex::detail {

IndexSpace::IndexSpace(std::string_view label, std::span<const std::int64_t> first,
                       std::span<const std::int64_t> last, bool first_is_innermost)
    : Nest{static_cast<int>(first.size()), {0, 1}}, begin{}, size(1) {
  bool overflows = false;
  for (int d = 0; d < rank; ++d) {
    const int r = first_is_innermost ? d : rank - 1 - d;
    if (last[r] <= first[r]) {
      size = 0;
      return;
    }
    begin[d] = first[r];
    overflows = overflows || __builtin_sub_overflow(last[r], first[r], &extents[d]) ||
                __builtin_mul_overflow(size, extents[d], &size);
  }
  if (overflows) {
    throw Error("kex::forall: the bounds of \"" + std::string(label) +
                "\" hold 2^63 indices or more");
  }
  fits_int = std::in_range<int>(begin[0]) && std::in_range<int>(begin[0] + extents[0]);
}

}  // namespace kex::detail
