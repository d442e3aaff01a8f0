#include "memory.hpp"

#include <algorithm>
#include <array>

#include <kex/bytes.hpp>
#include <kex/error.hpp>
#include <kex/managed/memory.hpp>

#include "resources.hpp"
#include "statistics.hpp"

namespace kex::detail::inline managed {
namespace {

constexpr std::array all_spaces{Space::host, Space::device, Space::unified};

/// A pool over the system's allocator for one space.
class SystemPool final : Source {
 public:
  explicit SystemPool(Space space)
      : space_(space),
        capacity_(capacity_of(space)),
        // A unified allocation is attached to a stream as a whole, so it is never shared.
        pool(*this, idle_limit(), space != Space::unified) {}

 private:
  std::size_t idle_limit() const {
    // Many processes share a host, and only one or a few a GPU.
    const bool own = space_ != Space::host && own_gpu() >= 0;
    return own ? capacity_ / 16 : std::min(capacity_ / 16, std::size_t{2} << 30);
  }

  std::byte* allocate(std::size_t bytes) override {
    // Unified pages that rest on the host leave the device looking free.
    if (space_ == Space::unified && pool.held() + bytes > capacity_) return nullptr;
    count_allocation(space_);
    return space_ == Space::host ? allocate_on_host(bytes) : allocate_on_device(space_, bytes);
  }

  void deallocate(const Segment& segment) override {
    if (segment.pinned) unpin_pages(segment.data);
    (space_ == Space::host ? free_on_host : free_on_device)(segment.data, segment.bytes);
  }

  Space space_;
  std::size_t capacity_;

 public:
  Pool pool;
};

// Made on first use and never destroyed: a static handle may go last.
std::array<std::atomic<Pool*>, all_spaces.size()> pools{};

Pool* existing_pool(Space space) { return pools[static_cast<std::size_t>(space)]; }

Pool& pool_of(Space space) {
  static std::array<std::once_flag, all_spaces.size()> made;
  const auto index = static_cast<std::size_t>(space);
  if (!pools[index]) {
    std::call_once(made[index], [&] { pools[index] = &(new SystemPool(space))->pool; });
  }
  return *pools[index];
}

Block take_from_resource(const char* call, const Purchase& purchase) {
  std::byte* data = resources().allocate(purchase);
  if (!data) {
    release_cached_memory();
    data = resources().allocate(purchase);
  }
  if (!data) return {};
  const bool fits_host = purchase.space == Space::device || reachable(Side::host, data);
  const bool fits_device = purchase.space == Space::host || reachable(Side::device, data);
  if (!fits_host || !fits_device) {
    resources().deallocate(purchase, data, {});
    throw AccessError(describe_need(call, purchase) +
                      ", but its memory resource gave memory that is not the " +
                      (fits_host ? "device's" : "host's"));
  }
  return {data};
}

Block take_from_pool(const Purchase& purchase, std::uint64_t stream, std::size_t ceiling,
                     Events& pending) {
  Pool& pool = pool_of(purchase.space);
  const auto reuse = [&](Pool::Reuse which) {
    return pool.reuse(purchase.bytes, stream, which, pending);
  };
  const auto room = [&] { return ceiling - std::min(ceiling, pool.held()); };
  if (const Block block = reuse(Pool::Reuse::ready)) return block;
  if (purchase.bytes > room()) {
    if (const Block block = reuse(Pool::Reuse::fitting)) return block;
    trim_device_pool(ceiling - std::min(ceiling, purchase.bytes));
  }
  if (const Block block = pool.grow(purchase.bytes, room())) return block;
  if (const Block block = reuse(Pool::Reuse::fitting)) return block;
  release_cached_memory();
  if (const Block block = pool.grow(purchase.bytes, 0)) return block;
  return reuse(Pool::Reuse::any);
}

}  // namespace

std::string describe_need(const char* call, const Purchase& purchase) {
  constexpr std::array places{" on the host", " on the device", " of unified memory"};
  return std::string(call) + ": \"" + purchase.label + "\" needs " + format_bytes(purchase.bytes) +
         places[static_cast<std::size_t>(purchase.space)];
}

Block take_block(const char* call, const Purchase& purchase, std::uint64_t stream,
                 std::size_t ceiling, Events& pending) {
  const Block block = purchase.resource ? take_from_resource(call, purchase)
                                        : take_from_pool(purchase, stream, ceiling, pending);
  if (!block) {
    throw OutOfMemory(describe_need(call, purchase) +
                      (purchase.resource ? ", which its memory resource refused.\n"
                                         : ", which is more than is free.\n") +
                      report_on(purchase.space));
  }
  count_taken(purchase.space, purchase.bytes);
  tell_tools_allocated(purchase.space, purchase.label, block.data, purchase.bytes);
  return block;
}

void give_block(const Purchase& purchase, Block block, Events pending) {
  tell_tools_freed(purchase.space, purchase.label, block.data, purchase.bytes);
  count_given(purchase.space, purchase.bytes);
  if (block.segment) {
    pool_of(purchase.space).put(block, std::move(pending));
  } else {
    resources().deallocate(purchase, block.data, std::move(pending));
  }
}

void pin(Block block) {
  Segment* segment = block.segment;
  if (!segment) return;
  std::call_once(segment->pinning,
                 [&] { segment->pinned = pin_pages(segment->data, segment->bytes); });
}

void collect_blocks() {
  resources().collect();
  for (const Space space : all_spaces) {
    if (Pool* pool = existing_pool(space)) pool->collect();
  }
}

void trim_device_pool(std::size_t ceiling) {
  Pool* pool = existing_pool(Space::device);
  if (!pool) return;
  const std::size_t held = pool->held(), idle = pool->idle();
  if (held > ceiling) pool->trim(idle - std::min(idle, held - ceiling), true);
}

std::size_t cached_bytes(Space space) {
  const Pool* pool = existing_pool(space);
  return pool ? pool->cached() : 0;
}

}  // namespace kex::detail::inline managed

void kex::release_cached_memory() {
  using namespace detail;
  resources().drain();
  for (const Space space : all_spaces) {
    if (Pool* pool = existing_pool(space)) pool->trim(0, true);
  }
}
