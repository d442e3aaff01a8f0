#pragma once

// Starts reductions. On CUDA and HIP that bypasses Kokkos::parallel_reduce, which passes even a
// small one through global memory and waits twice for a result.

#include <cstring>
#include <memory>

#include <kex/detail/device/gpu_launch.hpp>

namespace kex::detail {

inline constexpr unsigned reduction_block_size = 512;

/// Reduces over the threads as Kokkos::parallel_reduce does, in an order that depends on their
/// number alone. Waits for the result and stores it, unless `result` is null.
template <class Exec, class Kernel>
void reduce_threads(const Exec& exec, std::string_view label, std::uint32_t threads,
                    const Kernel& kernel, typename Kernel::value_type* result) {
  // Both forms are one kernel: a result View without data is not written, or waited for.
  using Result =
      Kokkos::View<typename Kernel::value_type, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>;
  Kokkos::parallel_reduce(std::string(label), device_policy<reduction_block_size>(exec, threads),
                          kernel, Result(result));
  if (result != nullptr) exec.fence("kex::wait");
}

#ifdef KEX_HAS_GPU_RUNTIME
namespace gpu {

/// What a reduction needs beyond one block's own memory.
struct ReductionMemory {
  static constexpr std::size_t most_value_bytes = 64;

  void* partials;      ///< on the device: a value for each block that the device can hold
  unsigned* finished;  ///< on the device: counts blocks, and is 0 between reductions
  void* result;        ///< pinned on the host
};

/// Lends memory for one reduction on an instance, which must outlive the loan.
class ReductionLoan {
 public:
  explicit ReductionLoan(const Exec& exec);
  ReductionLoan(const ReductionLoan&) = delete;
  ReductionLoan& operator=(const ReductionLoan&) = delete;
  ~ReductionLoan();

  const ReductionMemory& memory() const;

  /// Gives the memory back for reuse. With `in_use`, other instances get it only after the work
  /// that is enqueued now.
  void end(bool in_use);

  struct Block;

 private:
  const Exec& exec_;
  std::unique_ptr<Block> block_;
};

/// Leaves the combination of the first `count` threads' values in thread 0's.
template <class Kernel, class Value>
__device__ void combine_block(const Kernel& kernel, Value& value, Value* shared, unsigned count) {
  for (unsigned half = reduction_block_size / 2; half > 0; half /= 2) {
    if (half >= count) continue;
    // Each round has its own part of `shared`, which spares it a second barrier.
    if (threadIdx.x >= half && threadIdx.x < 2 * half) shared[threadIdx.x] = value;
    __syncthreads();
    if (threadIdx.x < half) kernel.join(value, shared[threadIdx.x + half]);
  }
}

template <class Kernel>
__global__ __launch_bounds__(reduction_block_size) static void run_reduction(
    const KEX_IN_PLACE Kernel kernel, const std::uint32_t threads, const ReductionMemory memory) {
  using Value = typename Kernel::value_type;
  alignas(Value) __shared__ std::byte bytes[reduction_block_size * sizeof(Value)];
  auto* const shared = reinterpret_cast<Value*>(bytes);
  follow_predecessor();
  Value value = kernel.nothing();
  const std::uint32_t thread = blockIdx.x * reduction_block_size + threadIdx.x;
  if (thread < threads) kernel(thread, value);
  combine_block(kernel, value, shared, threads);

  if (gridDim.x > 1) {
    // The block that finishes last combines all blocks' values.
    auto* const partials = static_cast<Value*>(memory.partials);
    bool last = false;
    if (threadIdx.x == 0) {
      partials[blockIdx.x] = value;
      __threadfence();
      last = atomicInc(memory.finished, gridDim.x - 1) == gridDim.x - 1;
      __threadfence();
    }
    if (__syncthreads_or(last) == 0) return;
    value = kernel.nothing();
    for (unsigned block = threadIdx.x; block < gridDim.x; block += reduction_block_size) {
      kernel.join(value, partials[block]);
    }
    combine_block(kernel, value, shared, gridDim.x);
  }
  if (threadIdx.x > 0) return;
  kernel.final(value);
  if (memory.result != nullptr) *static_cast<Value*>(memory.result) = value;
}

}  // namespace gpu

template <gpu::FitsArguments Kernel>
  requires(sizeof(typename Kernel::value_type) <= gpu::ReductionMemory::most_value_bytes)
void reduce_threads(const gpu::Exec& exec, std::string_view label, std::uint32_t threads,
                    const Kernel& kernel, typename Kernel::value_type* result) {
  const auto launch = [&](const gpu::ReductionMemory& memory) {
    gpu::as_kernel<Kokkos::Tools::beginParallelReduce, Kokkos::Tools::endParallelReduce>(
        exec, label, [&] {
          gpu::prepare_atomics();
          gpu::start(exec, gpu::run_reduction<Kernel>, threads, reduction_block_size, kernel,
                     threads, memory);
        });
  };
  const bool waits = result != nullptr;
  if (!waits && threads <= reduction_block_size) return launch({});

  gpu::ReductionLoan loan(exec);
  gpu::ReductionMemory memory = loan.memory();
  if (!waits) memory.result = nullptr;
  launch(memory);
  if (waits) {
    exec.fence("kex::wait");
    std::memcpy(static_cast<void*>(result), memory.result, sizeof(*result));
  }
  loan.end(!waits);
}
#endif

}  // namespace kex::detail
