#include "statistics.hpp"

#include "memory.hpp"

namespace kex::detail::inline managed {
namespace {

struct Tally {
  std::atomic<std::size_t> current = 0, peak = 0, allocations = 0;

  void add(std::size_t bytes) {
    const std::size_t now = current += bytes;
    for (std::size_t seen = peak; seen < now && !peak.compare_exchange_weak(seen, now);) {
    }
  }

  MemoryUse read(std::size_t cached) const { return {current, cached, peak, allocations}; }
};

struct Counters {
  std::atomic<std::size_t> to_device = 0, to_host = 0, evictions = 0, streamed_calls = 0;
  Tally host, device;

  Tally& of(Space space) { return space == Space::host ? host : device; }
} counters;

}  // namespace

void count_transfer(Side to, std::size_t bytes) {
  (to == Side::host ? counters.to_host : counters.to_device) += bytes;
}

void count_eviction() { ++counters.evictions; }
void count_streamed_call() { ++counters.streamed_calls; }

void count_allocation(Space space) { ++counters.of(space).allocations; }
void count_taken(Space space, std::size_t bytes) { counters.of(space).add(bytes); }
void count_given(Space space, std::size_t bytes) { counters.of(space).current -= bytes; }

}  // namespace kex::detail::inline managed

namespace kex {

using detail::cached_bytes;
using detail::counters;
using detail::Space;

Statistics statistics() {
  detail::collect_blocks();
  return {
      .bytes_to_device = counters.to_device,
      .bytes_to_host = counters.to_host,
      .evictions = counters.evictions,
      .streamed_calls = counters.streamed_calls,
      .host = counters.host.read(cached_bytes(Space::host)),
      .device = counters.device.read(cached_bytes(Space::device) + cached_bytes(Space::unified))};
}

void reset_statistics() {
  counters.to_device = counters.to_host = counters.evictions = counters.streamed_calls = 0;
  for (detail::Tally* use : {&counters.host, &counters.device}) {
    use->peak = use->current.load();
    use->allocations = 0;
  }
}

}  // namespace kex
