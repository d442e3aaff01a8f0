#include "box.hpp"

namespace kex::detail::inline managed {

Box intersection(const Box& a, const Box& b) {
  Box common = a;
  for (int d = 0; d < a.rank; ++d) {
    common.lo[d] = std::max(a.lo[d], b.lo[d]);
    common.hi[d] = std::min(a.hi[d], b.hi[d]);
  }
  return common;
}

void subtract(std::vector<Box>& boxes, const Box& hole) {
  for (std::size_t i = boxes.size(); i-- > 0;) {
    if (!boxes[i].overlaps(hole)) continue;
    Box rest = boxes[i];
    boxes[i] = boxes.back();
    boxes.pop_back();
    for (int d = rest.rank - 1; d >= 0; --d) {
      if (rest.lo[d] < hole.lo[d]) {
        boxes.emplace_back(rest).hi[d] = hole.lo[d];
        rest.lo[d] = hole.lo[d];
      }
      if (rest.hi[d] > hole.hi[d]) {
        boxes.emplace_back(rest).lo[d] = hole.hi[d];
        rest.hi[d] = hole.hi[d];
      }
    }
  }
}

bool absorb(Box& box, const Box& other) {
  int along = -1;
  for (int d = box.rank - 1; d >= 0; --d) {
    if (box.lo[d] == other.lo[d] && box.hi[d] == other.hi[d]) continue;
    if (along >= 0 || (box.hi[d] != other.lo[d] && box.lo[d] != other.hi[d])) return false;
    along = d;
  }
  if (along >= 0) {
    box.lo[along] = std::min(box.lo[along], other.lo[along]);
    box.hi[along] = std::max(box.hi[along], other.hi[along]);
  }
  return true;
}

PerAxis strides_of(const Box& whole) {
  PerAxis strides{};
  std::int64_t stride = 1;
  for (int d = 0; d < whole.rank; ++d) {
    strides[d] = stride;
    stride *= std::max<std::int64_t>(whole.extent(d), 1);
  }
  return strides;
}

std::int64_t offset_of(const Box& box, const PerAxis& strides) {
  std::int64_t offset = 0;
  for (int d = 0; d < box.rank; ++d) offset += box.lo[d] * strides[d];
  return offset;
}

}  // namespace kex::detail::inline managed
