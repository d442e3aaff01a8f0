#include "transfer.hpp"

#include <cstring>

namespace kex::detail::inline managed {

std::int64_t Transfer::rows() const {
  std::int64_t count = 1;
  for (int loop = 0; loop < loops; ++loop) count *= counts[loop];
  return count;
}

Transfer Transfer::row(std::int64_t index) const {
  Transfer one{.to = to, .from = from, .fill = fill, .row_bytes = row_bytes};
  for (int loop = 0; loop < loops; index /= counts[loop++]) {
    one.to += index % counts[loop] * to_pitches[loop];
    if (from) one.from += index % counts[loop] * from_pitches[loop];
  }
  return one;
}

Transfer plan_copy(const Box& box, std::int64_t element_size, Endpoint to, Endpoint from) {
  const PerAxis to_strides = strides_of(to.whole);
  const PerAxis from_strides = strides_of(from.whole);
  const auto start = [&](Endpoint end, const PerAxis& strides) {
    return end.data + (offset_of(box, strides) - offset_of(end.whole, strides)) * element_size;
  };
  Transfer plan{
      .to = start(to, to_strides), .from = start(from, from_strides), .row_bytes = element_size};
  for (int d = 0; d < box.rank; ++d) {
    if (box.extent(d) == 1) continue;
    const std::int64_t to_pitch = to_strides[d] * element_size;
    const std::int64_t from_pitch = from_strides[d] * element_size;
    const int last = plan.loops - 1;
    if (last < 0 && to_pitch == plan.row_bytes && from_pitch == plan.row_bytes) {
      plan.row_bytes *= box.extent(d);
    } else if (last >= 0 && to_pitch == plan.to_pitches[last] * plan.counts[last] &&
               from_pitch == plan.from_pitches[last] * plan.counts[last]) {
      plan.counts[last] *= box.extent(d);
    } else {
      plan.counts[plan.loops] = box.extent(d);
      plan.to_pitches[plan.loops] = to_pitch;
      plan.from_pitches[plan.loops++] = from_pitch;
    }
  }
  return plan;
}

Transfer plan_fill(const Box& box, std::int64_t element_size, Endpoint to, unsigned char value) {
  Transfer plan = plan_copy(box, element_size, to, to);
  plan.from = nullptr;
  plan.fill = value;
  return plan;
}

void run_part(const Transfer& transfer, std::int64_t begin, std::int64_t end) {
  while (begin < end) {
    const Transfer row = transfer.row(begin / transfer.row_bytes);
    const std::int64_t skip = begin % row.row_bytes;
    const std::int64_t bytes = std::min(row.row_bytes - skip, end - begin);
    if (row.from) {
      std::memcpy(row.to + skip, row.from + skip, bytes);
    } else {
      std::memset(row.to + skip, row.fill, bytes);
    }
    begin += bytes;
  }
}

}  // namespace kex::detail::inline managed
