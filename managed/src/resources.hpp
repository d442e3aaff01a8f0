#pragma once

#include "memory.hpp"

namespace kex::detail::inline managed {

/// Applications' resources. They are called one at a time, so they need not be thread-safe.
class Resources {
 public:
  /// Null if there is no room.
  std::byte* allocate(const Purchase& purchase);

  /// Gives the block back now, or else once `pending` has passed.
  void deallocate(const Purchase& purchase, std::byte* data, Events pending);

  /// Looks at a few of the blocks whose work was pending, in turn.
  void collect();

  /// Waits for the work of all of them.
  void drain();

 private:
  struct Debt {
    std::shared_ptr<std::pmr::memory_resource> resource;
    std::byte* data;
    std::size_t bytes;
    Events pending;
  };

  static bool repay(const Debt& debt);

  std::mutex mutex_;
  std::deque<Debt> debts_;
  std::atomic<std::size_t> count_ = 0;
};

Resources& resources();

}  // namespace kex::detail::inline managed
