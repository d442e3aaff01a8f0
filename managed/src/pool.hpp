#pragma once

#include <atomic>
#include <cstddef>
#include <deque>
#include <list>
#include <map>
#include <mutex>

#include "hazards.hpp"

namespace kex::detail::inline managed {

/// One allocation from the system, cut into blocks of one size. A large block has one to itself.
struct Segment {
  struct Slot {
    std::byte* data;
    Events pending;
  };

  std::byte* data = nullptr;
  std::size_t bytes = 0;
  std::size_t block_bytes = 0;
  std::size_t used = 0;   ///< blocks
  std::deque<Slot> free;  ///< oldest first
  std::once_flag pinning;
  bool pinned = false;
  std::list<Segment>::iterator self;
  std::multimap<std::size_t, Segment*>::iterator listing;  ///< set while `free` has a slot
};

struct Block {
  std::byte* data = nullptr;
  Segment* segment = nullptr;  ///< null unless it is a pool's

  explicit operator bool() const { return data != nullptr; }
};

/// Where a pool gets its segments.
class Source {
 public:
  /// Null if there is no room.
  virtual std::byte* allocate(std::size_t bytes) = 0;
  virtual void deallocate(const Segment& segment) = 0;

 protected:
  ~Source() = default;
};

/// A stream-ordered cache of memory. A block comes back with the events of the work that may
/// still touch it, and goes out with them, so neither step waits. Any thread may call it.
class Pool {
 public:
  enum class Reuse {
    ready,    ///< a block that the stream need not wait for, unless several others are waiting
    fitting,  ///< any block of about the right size
    any,      ///< any block that is large enough
  };

  /// Keeps at most `idle_limit` bytes of unused segments. `shared` lets small blocks share one.
  Pool(Source& source, std::size_t idle_limit, bool shared)
      : source_(source), idle_limit_(idle_limit), shared_(shared) {}

  /// A cached block, or none. Its next user must follow the events put in `pending`.
  Block reuse(std::size_t bytes, std::uint64_t stream, Reuse which, Events& pending);

  /// A block in a new segment, which holds others only within `room` bytes, or none.
  Block grow(std::size_t bytes, std::size_t room);

  void put(Block block, Events pending);

  /// Gives unused segments back, oldest first, until at most `keep` bytes of them are left. Waits
  /// for their work if asked to, and otherwise stops at the first that has some.
  void trim(std::size_t keep, bool wait);

  /// Trims to the limit without waiting.
  void collect() {
    if (idle_bytes_ > idle_limit_) trim(idle_limit_, false);
  }

  std::size_t held() const { return held_bytes_; }
  std::size_t idle() const { return idle_bytes_; }
  std::size_t cached() const { return cached_bytes_; }

 private:
  Block take(Segment& segment, bool newest, Events& pending);

  Source& source_;
  const std::size_t idle_limit_;
  const bool shared_;
  std::mutex mutex_;
  std::list<Segment> busy_;
  std::list<Segment> idle_;
  std::multimap<std::size_t, Segment*> with_room_;  // by block size
  std::atomic<std::size_t> held_bytes_ = 0, idle_bytes_ = 0, cached_bytes_ = 0;
};

/// Every block is aligned to this.
inline constexpr std::size_t block_alignment = 256;
inline constexpr std::size_t huge_page = std::size_t{2} << 20;

}  // namespace kex::detail::inline managed
