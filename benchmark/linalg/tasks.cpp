// The task consumer, beside the same program on cudaMallocManaged with stream attachment. Each run
// has fresh memory, and is timed from the threads' release until all results are read on the host.

#include <Kokkos_Macros.hpp>

#ifdef KOKKOS_ENABLE_CUDA
#include <cublas_v2.h>

#include <barrier>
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

/// Threads that wait, each with its stream and its handle, to be released.
class Crew {
 public:
  Crew() {
    for (const Stream& stream : streams_) threads_.emplace_back([&] { serve(stream); });
    gate_.arrive_and_wait();
  }

  ~Crew() {
    job_ = nullptr;
    gate_.arrive_and_wait();
  }

  template <class AnyTask>
  void run(const std::vector<AnyTask>& tasks) {
    std::atomic<std::size_t> next = 0, right = 0;
    job_ = [&](const Stream& stream) { right += example::consume(tasks, next, stream); };
    gate_.arrive_and_wait();
    gate_.arrive_and_wait();
    if (right != tasks.size()) throw Error("a task's result is wrong");
  }

 private:
  void serve(const Stream& stream) {
    check(cublasCreate(&blas));
    check(cublasSetStream(blas, stream.cuda_stream()));
    for (gate_.arrive_and_wait(), gate_.arrive_and_wait(); job_; gate_.arrive_and_wait()) {
      job_(stream);
      gate_.arrive_and_wait();
    }
    check(cublasDestroy(blas));
  }

  std::vector<Stream> streams_ = example::new_streams();
  std::barrier<> gate_{example::thread_count + 1};
  std::function<void(const Stream&)> job_;
  std::vector<std::jthread> threads_;
};

void consume(benchmark::State& state) {
  Crew crew;
  std::vector<Task> tasks;
  std::vector<CudaTask> cuda_tasks;
  const auto own = [&](const char* name, Storage storage, bool allocate) {
    const auto prepare = [&, storage, allocate] {
      tasks.clear();
      release_cached_memory();
      for (const int size : example::task_sizes()) {
        tasks.emplace_back(size, storage);
        if (allocate) tasks.back().allocate();
      }
    };
    return Contender{name, [&] { crew.run(tasks); }, 0, prepare};
  };
  const auto cuda = [&](const char* name, bool prefetch, double target) {
    const auto prepare = [&, prefetch] {
      cuda_tasks.clear();
      for (const int size : example::task_sizes()) cuda_tasks.emplace_back(size, prefetch);
    };
    return Contender{name, [&] { crew.run(cuda_tasks); }, target, prepare};
  };
  double bytes = 0;
  for (const int size : example::task_sizes()) bytes += 8.0 * size * (size + 2);
  compare(state, bytes,
          {own("Kex", Storage::mirrored, true), cuda("cudaMallocManaged", false, 5),
           cuda("with prefetch", true, 0), own("Kex unified", Storage::unified, true),
           own("Kex without allocate", Storage::mirrored, false)});
}

}  // namespace

KEX_COMPARISONS() { add("linalg/tasks", consume); }

}  // namespace kex::bench
#endif
