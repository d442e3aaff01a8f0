#pragma once

// Streams whose work completes late, so that a missing wait shows. With a GPU they are its own.

#include <deque>
#include <mutex>

#include <kex/detail/queue.hpp>

namespace kex::test {

#ifdef KEX_HAS_GPU_RUNTIME

using Late = Kokkos::DefaultExecutionSpace;

inline Late new_stream() {
  return Kokkos::Experimental::partition_space(Late(), std::vector{1})[0];
}

template <class Functor>
void enqueue(const Late& stream, int count, const Functor& functor) {
  Kokkos::parallel_for(Kokkos::RangePolicy<Late>(stream, 0, count), functor);
}

struct Spin {
  long long cycles;
  __device__ void operator()(int) const {
    for (const long long start = clock64(); clock64() - start < cycles;) {
    }
  }
};

/// Keeps the stream busy for a while.
inline void stall(const Late& stream, long long cycles = 50'000'000) {
  enqueue(stream, 1, Spin{cycles});
}

#else

/// Work that runs only when the host waits for it, or for something that waits for it.
class LateWork {
 public:
  void push(std::function<void()> task) {
    const std::scoped_lock lock(mutex());
    tasks_.push_back(std::move(task));
    ++enqueued;
  }

  void run_until(std::uint64_t count) {
    if (completed >= count) return;
    const std::scoped_lock lock(mutex());
    while (completed < count && !tasks_.empty()) {
      tasks_.front()();
      tasks_.pop_front();
      ++completed;
    }
  }

  const std::uint64_t id = ++last_id;
  std::atomic<std::uint64_t> enqueued = 0, completed = 0;

 private:
  static std::recursive_mutex& mutex() {
    static std::recursive_mutex one;
    return one;
  }

  static inline std::atomic<std::uint64_t> last_id = 0;
  std::deque<std::function<void()> > tasks_;
};

class LateEvent final : public detail::Event {
 public:
  explicit LateEvent(std::shared_ptr<LateWork> work)
      : Event(work->id), work_(std::move(work)), position_(work_->enqueued) {}

  std::function<void()> waiter() const {
    return [work = work_, position = position_] { work->run_until(position); };
  }

 private:
  bool query() const override { return work_->completed >= position_; }
  void synchronize() const override { work_->run_until(position_); }

  std::shared_ptr<LateWork> work_;
  std::uint64_t position_;
};

/// An execution space only as far as Kex's ordering goes: launch on it with `enqueue`.
struct Late : Kokkos::DefaultHostExecutionSpace {
  std::shared_ptr<LateWork> work = std::make_shared<LateWork>();

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): Kex takes spaces by their type
  void fence(const std::string& = {}) const { work->run_until(work->enqueued); }
  bool busy() const { return work->completed < work->enqueued; }
};

struct LateBackend final : detail::Backend {
  static const Late& late(const detail::WorkStream& stream) {
    return *static_cast<const Late*>(stream.handle);
  }

  detail::EventPtr record(const detail::WorkStream& stream) const override {
    return std::make_shared<LateEvent>(late(stream).work);
  }

  void wait(const detail::WorkStream& stream, const detail::Event& event) const override {
    submit(stream, static_cast<const LateEvent&>(event).waiter());
  }

  void submit(const detail::WorkStream& stream, const std::function<void()>& task) const override {
    late(stream).work->push(task);
  }
};

inline Late new_stream() { return {}; }

template <class Functor>
void enqueue(const Late& stream, int count, const Functor& functor) {
  stream.work->push([=] {
    for (int i = 0; i < count; ++i) functor(i);
  });
}

inline void stall(const Late& stream, long long = 0) {
  stream.work->push([] {});
}

#endif

}  // namespace kex::test

#ifdef KEX_HAS_GPU_RUNTIME
/// Whether a real stream is still busy is a matter of timing.
#define KEX_EXPECT_BUSY(stream) (void)(stream)
#else
#define KEX_EXPECT_BUSY(stream) EXPECT_TRUE((stream).busy()) << "the host waited for " #stream

template <>
struct kex::detail::StreamTraits<kex::test::Late> {
  static WorkStream describe(const test::Late& late) {
    static const test::LateBackend backend;
    return {.backend = &backend, .handle = &late, .id = late.work->id};
  }
};
#endif
