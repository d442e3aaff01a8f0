#include <kex/detail/plan.hpp>

#include <algorithm>
#include <utility>

namespace kex::detail {

Plan::Plan(std::span<const Operand> operands, std::int64_t word)
    : size(1), count_(operands.size()) {
  rank = 0;
  for (std::size_t a = 0; a < count_; ++a) {
    tracks_[a].data = operands[a].data;
    tracks_[a].element_size = word > 0 ? word : operands[a].element_size;
  }
  const auto add_unit_dimension = [&](std::int64_t extent) {
    for (std::size_t a = 0; a < count_; ++a) tracks_[a].strides[rank] = tracks_[a].element_size;
    extents[rank++] = extent;
  };
  if (word > 0 && operands[0].element_size > word) {
    add_unit_dimension(operands[0].element_size / word);
  }
  add_dimensions(operands);
  for (int d = 0; d < rank; ++d) size *= extents[d];
  if (size <= 1) {
    rank = 0;
    add_unit_dimension(size);
  }
  sort_dimensions();
  merge_dimensions();
  if (rank == 1) {
    extents[1] = 1;
    for (std::size_t a = 0; a < count_; ++a) tracks_[a].strides[1] = 0;
  }
}

/// Shapes are aligned at their last dimension.
void Plan::add_dimensions(std::span<const Operand> operands) {
  const int most = std::ranges::max_element(operands, {}, &Operand::rank)->rank;
  for (int from_last = 1; from_last <= most; ++from_last) {
    extents[rank] = 1;
    for (std::size_t a = 0; a < count_; ++a) {
      const Operand& operand = operands[a];
      const int r = operand.rank - from_last;
      const bool varies = r >= 0 && operand.extents[r] != 1;
      if (varies) extents[rank] = operand.extents[r];
      tracks_[a].strides[rank] = varies ? operand.strides[r] * operand.element_size : 0;
    }
    if (extents[rank] != 1) ++rank;
  }
}

bool Plan::belongs_inside(int d, int other) const {
  for (const Track& track : tracks()) {
    const std::int64_t stride = track.strides[d];
    const std::int64_t other_stride = track.strides[other];
    if (stride != 0 && other_stride != 0 && stride != other_stride) return stride < other_stride;
  }
  return false;
}

/// By insertion, since operands that disagree make this no strict order.
void Plan::sort_dimensions() {
  for (int next = 1; next < rank; ++next) {
    for (int d = next; d > 0 && belongs_inside(d, d - 1); --d) {
      std::swap(extents[d], extents[d - 1]);
      for (std::size_t a = 0; a < count_; ++a) {
        std::swap(tracks_[a].strides[d], tracks_[a].strides[d - 1]);
      }
    }
  }
}

void Plan::merge_dimensions() {
  int last = 0;
  for (int d = 1; d < rank; ++d) {
    const auto continues = [&](const Track& track) {
      return track.strides[d] == track.strides[last] * extents[last];
    };
    if (std::ranges::all_of(tracks(), continues)) {
      extents[last] *= extents[d];
    } else {
      extents[++last] = extents[d];
      for (std::size_t a = 0; a < count_; ++a) tracks_[a].strides[last] = tracks_[a].strides[d];
    }
  }
  rank = last + 1;
}

int Plan::crossing_dimension() const {
  for (const Track& track : tracks()) {
    int fastest = 0;
    for (int d = 1; d < rank; ++d) {
      if (track.strides[d] != 0 && track.strides[d] < track.strides[fastest]) fastest = d;
    }
    if (fastest != 0) return fastest;
  }
  return 0;
}

}  // namespace kex::detail
