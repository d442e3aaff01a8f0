#include "chunks.hpp"

#include <limits>
#include <numeric>

namespace kex::detail::inline managed {

Chunks::Chunks(std::span<const Operand> operands, const Operand& guide, std::int64_t most_entries)
    : rank_(std::ranges::max_element(operands, {}, &Operand::rank)->rank) {
  extents_.fill(1);
  for (const Operand& operand : operands) {
    for (int r = 0; r < operand.rank; ++r) {
      if (operand.extents[r] != 1) extents_[rank_ - operand.rank + r] = operand.extents[r];
    }
  }
  std::iota(fastest_first_.begin(), fastest_first_.end(), 0);
  std::ranges::stable_sort(std::span(fastest_first_).first(rank_), {}, [&](int d) {
    const int r = d - (rank_ - guide.rank);
    return r >= 0 && guide.extents[r] > 1 ? guide.strides[r]
                                          : std::numeric_limits<std::int64_t>::max();
  });
  for (int k = 0; k < rank_; ++k) {
    const int d = fastest_first_[k];
    steps_[d] = std::clamp<std::int64_t>(extents_[d], 1, most_entries);
    most_entries /= steps_[d];
    count_ *= pieces(d);
  }
}

Box Chunks::part(std::int64_t chunk, const Operand& operand) const {
  Box box{.rank = operand.rank};
  for (int k = 0; k < rank_; ++k) {
    const int d = fastest_first_[k], r = d - (rank_ - operand.rank);
    if (r >= 0) {
      box.lo[r] = operand.extents[r] == 1 ? 0 : chunk % pieces(d) * steps_[d];
      box.hi[r] = std::min(box.lo[r] + steps_[d], operand.extents[r]);
    }
    chunk /= pieces(d);
  }
  return box;
}

}  // namespace kex::detail::inline managed
