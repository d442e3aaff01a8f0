#pragma once

// Ordering between execution-space instances, as plain values and without Kokkos.

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <utility>

#include <kex/detail/side.hpp>

namespace kex::detail {

/// A point in a stream's work. It stays usable after the stream has been destroyed.
class Event {
 public:
  explicit Event(std::uint64_t stream) : stream_(stream) {}
  virtual ~Event() = default;

  /// Whether whatever is enqueued on the stream with this id from now on follows the event.
  bool precedes(std::uint64_t stream) const { return stream != 0 && stream == stream_; }

  /// Whether an earlier `done` or `wait` saw it pass. Asks no runtime.
  bool seen_done() const { return done_.load(std::memory_order_acquire); }

  bool done() const {
    if (!seen_done() && query()) done_.store(true, std::memory_order_release);
    return seen_done();
  }

  /// Blocks the calling thread.
  void wait() const {
    if (seen_done()) return;
    synchronize();
    done_.store(true, std::memory_order_release);
  }

 private:
  virtual bool query() const = 0;
  virtual void synchronize() const = 0;

  std::uint64_t stream_;
  mutable std::atomic<bool> done_ = false;
};

/// Null stands for work that is already complete.
using EventPtr = std::shared_ptr<const Event>;

struct WorkStream;

/// What one kind of asynchronous execution space does for a WorkStream.
class Backend {
 public:
  virtual EventPtr record(const WorkStream& stream) const = 0;
  virtual void wait(const WorkStream& /*stream*/, const Event& event) const { event.wait(); }
  virtual void submit(const WorkStream& /*stream*/, const std::function<void()>& task) const {
    task();
  }

 protected:
  ~Backend() = default;
};

/// An instance's line of work. The default one is the calling thread.
struct WorkStream {
  Side side = Side::host;
  int gpu = -1;                      ///< the device's number, for a CUDA or HIP stream
  const Backend* backend = nullptr;  ///< null if work is complete when its launch returns
  const void* handle = nullptr;
  std::uint64_t id = 0;  ///< never given to another stream; 0 if the backend has no such number

  /// An event after everything enqueued so far.
  EventPtr record() const { return backend ? backend->record(*this) : nullptr; }

  /// Makes later work follow `event`. Blocks the host only if the stream cannot wait by itself.
  void wait(const Event& event) const {
    if (event.precedes(id) || event.seen_done()) return;
    backend ? backend->wait(*this, event) : event.wait();
  }

  /// Runs host code as the next piece of work of a stream that is not a GPU's.
  template <class Task>
  void submit(Task task) const {
    backend ? backend->submit(*this, std::move(task)) : task();
  }

  /// Blocks until everything enqueued so far is complete.
  void fence() const {
    if (const EventPtr event = record()) event->wait();
  }
};

/// Describes a CUDA or HIP stream. Defined only in builds that have one of them.
WorkStream gpu_stream(const void* handle, int device);

}  // namespace kex::detail
