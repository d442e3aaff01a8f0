#include <kex/detail/host/threads.hpp>

#include <algorithm>
#include <chrono>

#include <kex/detail/host/isa.hpp>

namespace kex::detail {
namespace {

/// About twice what it takes to start and join the threads.
constexpr float least_parallel_seconds = 3e-6F;

/// About what reading the clock and entering a loop take, which no entry is to blame for.
constexpr float overhead_seconds = 2e-7F;

template <class Body>
void measure(LoopCost& cost, std::int64_t entries, const Body& body) {
  const auto start = std::chrono::steady_clock::now();
  body();
  const std::chrono::duration<float> taken = std::chrono::steady_clock::now() - start;
  const float now = std::max(taken.count() - overhead_seconds, 0.0F) / static_cast<float>(entries);
  // Storing only real changes keeps the threads that share a loop from contending for it.
  const float before = cost.seconds.load(std::memory_order_relaxed);
  if (now > 1.25F * before || before > 1.25F * now) {
    cost.seconds.store(now, std::memory_order_relaxed);
  }
}

}  // namespace

int HostThreads::worth(const LoopCost& cost, std::int64_t entries) const {
  // No entry is quicker than this, whatever a short loop seemed to show.
  constexpr float least_seconds = 2e-11F;
  const float seconds = std::max(cost.seconds.load(std::memory_order_relaxed), least_seconds);
  return seconds * static_cast<float>(entries) < least_parallel_seconds ? 1 : count_;
}

void HostThreads::run(LoopCost& cost, std::int64_t entries, int shares, ShareFunction body) const {
  require_valid_isa();
  const auto all_shares = [&] {
    for (int share = 0; share < shares; ++share) body(share);
  };
  // A tool must see every kernel.
  if ((shares == 1 || worth(cost, entries) == 1) && !is_watched_by_tool()) {
    fence();
    return count_ == 1 ? all_shares() : measure(cost, entries, all_shares);
  }
  const auto measure_first = [&](int share) {
    if (share > 0) return body(share);
    measure(cost, std::max(entries / shares, std::int64_t{1}), [&] { body(share); });
  };
  parallel_for(shares, measure_first);
}

}  // namespace kex::detail
