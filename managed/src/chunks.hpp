#pragma once

#include <span>

#include "box.hpp"

namespace kex::detail::inline managed {

/// The index space of an entrywise call, cut into boxes of bounded size. Its dimensions are in the
/// order of the user's indices, to which each operand's are aligned at the last.
class Chunks {
 public:
  /// The boxes are as contiguous as they can be in `guide`, one of the operands.
  Chunks(std::span<const Operand> operands, const Operand& guide, std::int64_t most_entries);

  std::int64_t count() const { return count_; }

  /// The part of `operand` that chunk number `chunk` uses, in the operand's own indices.
  Box part(std::int64_t chunk, const Operand& operand) const;

 private:
  /// An empty dimension has one piece, so that a reduction still writes its result.
  std::int64_t pieces(int d) const {
    return std::max<std::int64_t>(extents_[d] - 1, 0) / steps_[d] + 1;
  }

  int rank_ = 0;
  PerAxis extents_{};
  PerAxis steps_{};
  std::array<int, max_rank> fastest_first_{};
  std::int64_t count_ = 1;
};

}  // namespace kex::detail::inline managed
