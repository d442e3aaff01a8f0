#include "pool.hpp"

#include <algorithm>
#include <bit>

namespace kex::detail::inline managed {
namespace {

constexpr std::size_t most_blocks_per_segment = 256;
// With this many blocks waiting for their work, following one beats growing further.
constexpr std::size_t most_waiting = 4;

/// Wastes at most an eighth, and at most a huge page.
std::size_t block_size(std::size_t bytes) {
  const std::size_t step = std::clamp(std::bit_floor(bytes) / 8, block_alignment, huge_page);
  return (bytes + step - 1) / step * step;
}

bool ready(const Segment::Slot& slot, std::uint64_t stream) {
  return std::ranges::all_of(slot.pending, [&](const EventPtr& event) {
    return event->precedes(stream) || event->done();
  });
}

}  // namespace

Block Pool::reuse(std::size_t bytes, std::uint64_t stream, Reuse which, Events& pending) {
  const std::size_t size = block_size(bytes);
  const std::scoped_lock lock(mutex_);
  const auto first = with_room_.lower_bound(size);
  std::size_t waiting = 0;
  for (auto it = first; it != with_room_.end() && waiting < most_waiting; ++it) {
    if (which != Reuse::any && it->first > size + size / 4) break;
    Segment& segment = *it->second;
    if (ready(segment.free.back(), stream)) return take(segment, true, pending);
    if (segment.free.size() > 1 && ready(segment.free.front(), stream)) {
      return take(segment, false, pending);
    }
    waiting += segment.free.size();
  }
  if (waiting < (which == Reuse::ready ? most_waiting : 1)) return {};
  return take(*first->second, false, pending);
}

Block Pool::grow(std::size_t bytes, std::size_t room) {
  const std::size_t size = block_size(bytes);
  const std::size_t blocks = shared_ ? std::clamp<std::size_t>(std::min(huge_page, room) / size, 1,
                                                               most_blocks_per_segment)
                                     : 1;
  std::list<Segment> fresh(1);
  Segment& segment = fresh.front();
  segment.bytes = blocks * size;
  segment.block_bytes = size;
  segment.self = fresh.begin();
  segment.data = source_.allocate(segment.bytes);
  if (!segment.data) return {};
  for (std::size_t i = blocks; i-- > 0;) segment.free.push_back({segment.data + i * size, {}});

  const std::scoped_lock lock(mutex_);
  idle_.splice(idle_.end(), fresh);
  segment.listing = with_room_.emplace(size, &segment);
  held_bytes_ += segment.bytes;
  idle_bytes_ += segment.bytes;
  cached_bytes_ += segment.bytes;
  Events none;
  return take(segment, true, none);
}

Block Pool::take(Segment& segment, bool newest, Events& pending) {
  Segment::Slot& slot = newest ? segment.free.back() : segment.free.front();
  const Block block{slot.data, &segment};
  pending = std::move(slot.pending);
  newest ? segment.free.pop_back() : segment.free.pop_front();
  if (segment.free.empty()) with_room_.erase(segment.listing);
  if (segment.used++ == 0) {
    busy_.splice(busy_.end(), idle_, segment.self);
    idle_bytes_ -= segment.bytes;
  }
  cached_bytes_ -= segment.block_bytes;
  return block;
}

void Pool::put(Block block, Events pending) {
  {
    const std::scoped_lock lock(mutex_);
    Segment& segment = *block.segment;
    if (segment.free.empty()) segment.listing = with_room_.emplace(segment.block_bytes, &segment);
    segment.free.push_back({block.data, std::move(pending)});
    cached_bytes_ += segment.block_bytes;
    if (--segment.used == 0) {
      // One that can never stay goes first, so that it pushes no other out.
      idle_.splice(segment.bytes > idle_limit_ ? idle_.begin() : idle_.end(), busy_, segment.self);
      idle_bytes_ += segment.bytes;
    }
  }
  collect();
}

void Pool::trim(std::size_t keep, bool wait) {
  std::list<Segment> leaving;
  {
    const std::scoped_lock lock(mutex_);
    while (idle_bytes_ > keep) {
      const Segment& segment = idle_.front();
      const auto finished = [](const Segment::Slot& slot) { return ready(slot, 0); };
      if (!wait && !std::ranges::all_of(segment.free, finished)) break;
      with_room_.erase(segment.listing);
      held_bytes_ -= segment.bytes;
      idle_bytes_ -= segment.bytes;
      cached_bytes_ -= segment.bytes;
      leaving.splice(leaving.end(), idle_, idle_.begin());
    }
  }
  for (const Segment& segment : leaving) {
    for (const Segment::Slot& slot : segment.free) {
      for (const EventPtr& event : slot.pending) event->wait();
    }
    source_.deallocate(segment);
  }
}

}  // namespace kex::detail::inline managed
