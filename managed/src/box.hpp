#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include <kex/managed/detail/core.hpp>

namespace kex::detail::inline managed {

/// The entries with lo <= index < hi in every dimension. Dimension 0 is the one with stride 1,
/// whatever the array's layout.
struct Box {
  int rank = 0;
  PerAxis lo{};
  PerAxis hi{};

  std::int64_t extent(int d) const { return hi[d] - lo[d]; }

  std::int64_t volume() const {
    std::int64_t entries = 1;
    for (int d = 0; d < rank; ++d) entries *= extent(d);
    return entries;
  }

  bool overlaps(const Box& other) const {
    for (int d = rank - 1; d >= 0; --d) {
      if (std::max(lo[d], other.lo[d]) >= std::min(hi[d], other.hi[d])) return false;
    }
    return true;
  }

  bool contains(const Box& other) const {
    for (int d = 0; d < rank; ++d) {
      if (other.lo[d] < lo[d] || other.hi[d] > hi[d]) return false;
    }
    return true;
  }
};

/// Of two boxes that overlap.
Box intersection(const Box& a, const Box& b);

/// Removes the entries of `hole` from disjoint `boxes`, keeping contiguous runs long.
void subtract(std::vector<Box>& boxes, const Box& hole);

/// Grows `box` by `other` if the two together form a box, and says whether it did.
bool absorb(Box& box, const Box& other);

/// In entries, of an unpadded array that holds `whole`.
PerAxis strides_of(const Box& whole);

/// In entries, from the start of an array with these strides.
std::int64_t offset_of(const Box& box, const PerAxis& strides);

}  // namespace kex::detail::inline managed
