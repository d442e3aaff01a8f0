#pragma once

#include <atomic>
#include <cstdint>

#include <kex/detail/function_ref.hpp>

namespace kex::detail {

/// Takes the number of a share of the work.
using ShareFunction = CallableRef<int>;

/// What earlier runs of a type of loop have shown. It steers speed only, never a result.
struct LoopCost {
  /// For one entry. A new loop counts as slow: threads started in vain cost less than idle ones.
  std::atomic<float> seconds{1e-6F};
  std::atomic<bool> calls_math{false};
};

/// A host execution-space instance and a kernel's label, for compiled code.
class HostThreads {
 public:
  int count() const { return count_; }

  /// How many threads are worth starting for this loop: one or all.
  int worth(const LoopCost& cost, std::int64_t entries) const;

  /// Calls `body` for each share, as one kernel on the instance, and waits. A loop that is not
  /// worth threads runs on this one, after the instance's earlier work.
  void run(LoopCost& cost, std::int64_t entries, int shares, ShareFunction body) const;

  virtual void fence() const = 0;

 protected:
  explicit HostThreads(int count) : count_(count) {}
  ~HostThreads() = default;
  virtual void parallel_for(int shares, ShareFunction body) const = 0;
  virtual bool is_watched_by_tool() const = 0;

 private:
  int count_;
};

}  // namespace kex::detail
