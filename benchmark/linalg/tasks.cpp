// The task consumer, beside the same program on cudaMallocManaged with stream attachment. A run
// is timed from the threads' release until all results are read on the host.

#include <Kokkos_Macros.hpp>

#ifdef KOKKOS_ENABLE_CUDA
#include <cublas_v2.h>
#include <sched.h>

#include <barrier>
#include <cstring>
#include <numeric>
#include <thread>

#include "compare.hpp"
#include "tasks.hpp"

namespace kex::bench {
namespace {

using example::Stream;
using example::Task;

void check(int code) {
  if (code != 0) throw Error("CUDA failed in the task benchmark, with " + std::to_string(code));
}

thread_local cublasHandle_t blas = nullptr;

class CudaTask {
 public:
  CudaTask(int size, bool prefetch) : size_(size), prefetch_(prefetch) {
    example::fill(size, a_.get(), x_.get());
  }

  void start(const Stream& instance) const {
    stream_ = instance.cuda_stream();
    const bool small = example::is_small(size_);
    for (const Memory* memory : {&a_, &x_, &y_}) {
      check(cudaStreamAttachMemAsync(stream_, memory->get(), 0,
                                     small ? cudaMemAttachHost : cudaMemAttachSingle));
    }
    if (small) {
      check(cudaStreamSynchronize(stream_));
      for (int i = 0; i < size_; ++i) {
        y_[i] = std::inner_product(x_.get(), x_.get() + size_, a_.get() + i * size_, 0.0);
      }
      return;
    }
#if CUDART_VERSION >= 13000
    const cudaMemLocation gpu{cudaMemLocationTypeDevice, instance.cuda_device()};
    if (prefetch_)
      check(cudaMemPrefetchAsync(a_.get(), sizeof(double) * size_ * size_, gpu, 0, stream_));
#else
    if (prefetch_)
      check(cudaMemPrefetchAsync(a_.get(), sizeof(double) * size_ * size_, instance.cuda_device(),
                                 stream_));
#endif
    const double one = 1, zero = 0;
    check(cublasDgemv(blas, CUBLAS_OP_T, size_, size_, &one, a_.get(), size_, x_.get(), 1, &zero,
                      y_.get(), 1));
  }

  bool is_right() const {
    check(cudaStreamSynchronize(stream_));
    return example::is_their_product(size_, y_.get());
  }

 private:
  using Memory = std::unique_ptr<double[], cudaError_t (*)(void*)>;

  static Memory allocate(int count) {
    double* data = nullptr;
    check(cudaMallocManaged(&data, count * sizeof(double)));
    return {data, cudaFree};
  }

  int size_;
  bool prefetch_;
  Memory a_ = allocate(size_ * size_), x_ = allocate(size_), y_ = allocate(size_);
  mutable cudaStream_t stream_ = nullptr;
};

/// Threads that each have a stream and a handle.
class Crew {
 public:
  Crew() {
    for (const Stream& stream : streams_) threads_.emplace_back([&] { serve(stream); });
  }

  ~Crew() {
    job_ = nullptr;
    gate_.arrive_and_wait();
  }

  /// Wakes the threads, which then spin until their release.
  template <class AnyTask>
  void assign(const std::vector<AnyTask>& tasks) {
    job_ = [&](const Stream& stream) { right_ += example::consume(tasks, next_, stream); };
    next_ = right_ = ready_ = finished_ = 0;
    released_ = false;
    gate_.arrive_and_wait();
    while (ready_ < threads_.size()) std::this_thread::yield();
  }

  void release() {
    released_ = true;
    while (finished_ < threads_.size()) std::this_thread::yield();
    if (right_ != task_count_) throw Error("a task's result is wrong");
  }

 private:
  void serve(const Stream& stream) {
    // OpenMP may have bound the main thread to one core, and this one with it.
    cpu_set_t any;
    std::memset(&any, 0xff, sizeof any);
    check(sched_setaffinity(0, sizeof any, &any));
    check(cublasCreate(&blas));
    check(cublasSetStream(blas, stream.cuda_stream()));
    for (gate_.arrive_and_wait(); job_; gate_.arrive_and_wait()) {
      for (++ready_; !released_;) std::this_thread::yield();
      job_(stream);
      ++finished_;
    }
    check(cublasDestroy(blas));
  }

  std::size_t task_count_ = example::task_sizes().size();
  std::vector<Stream> streams_ = example::new_streams();
  std::barrier<> gate_{example::thread_count + 1};
  std::function<void(const Stream&)> job_;
  std::atomic<std::size_t> next_, right_, ready_, finished_;
  std::atomic<bool> released_;
  std::vector<std::jthread> threads_;
};

enum class Setup { allocated, on_first_use, from_the_pools };

void consume(benchmark::State& state) {
  Crew crew;
  const auto release = [&] { crew.release(); };
  std::vector<Task> tasks;
  std::vector<CudaTask> cuda_tasks;
  const auto assign = [&](Storage storage, bool allocate) {
    tasks.clear();
    for (const int size : example::task_sizes()) {
      tasks.emplace_back(size, storage);
      if (allocate) tasks.back().allocate();
    }
    crew.assign(tasks);
  };
  const auto own = [&](const char* name, Storage storage, Setup setup) {
    const auto prepare = [&, storage, setup] {
      tasks.clear();
      release_cached_memory();
      assign(storage, setup == Setup::allocated);
      if (setup != Setup::from_the_pools) return;
      crew.release();
      assign(storage, false);
    };
    return Contender{name, release, 0, prepare};
  };
  const auto cuda = [&](const char* name, bool prefetch, double target) {
    const auto prepare = [&, prefetch] {
      cuda_tasks.clear();
      for (const int size : example::task_sizes()) cuda_tasks.emplace_back(size, prefetch);
      crew.assign(cuda_tasks);
    };
    return Contender{name, release, target, prepare};
  };

  std::size_t entries = 0;
  for (const int size : example::task_sizes()) entries += size * (size + 2);
  const Kokkos::View<double*, Kokkos::SharedHostPinnedSpace> pinned("pinned", entries);
  const Kokkos::View<double*> on_device("on_device", entries);
  compare(state, 8.0 * static_cast<double>(entries),
          {own("Kex", Storage::mirrored, Setup::allocated),
           cuda("cudaMallocManaged", false, 5),
           cuda("with prefetch", true, 0),
           {"one pinned copy", [&] { Kokkos::deep_copy(Stream(), on_device, pinned); }},
           own("Kex unified", Storage::unified, Setup::allocated),
           own("Kex, allocating on first use", Storage::mirrored, Setup::on_first_use),
           own("Kex, second batch", Storage::mirrored, Setup::from_the_pools)});
}

}  // namespace

KEX_COMPARISONS() { add("linalg/tasks", consume); }

}  // namespace kex::bench
#endif
