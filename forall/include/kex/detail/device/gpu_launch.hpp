#pragma once

// Starts kernels. On CUDA and HIP that bypasses Kokkos::parallel_for, whose search for a block
// size takes longer than Kex's checks and planning.

#include <string>
#include <string_view>

#include <kex/detail/device/policy.hpp>
#include <kex/detail/gpu_runtime.hpp>

namespace kex::detail {

inline constexpr unsigned threads_per_block = 128;

/// Calls `kernel(thread)` for each of the threads, as one kernel on the instance.
template <class Exec, class Kernel>
void launch_threads(const Exec& exec, std::string_view label, std::uint32_t threads,
                    const Kernel& kernel) {
  Kokkos::parallel_for(std::string(label), device_policy<threads_per_block>(exec, threads), kernel);
}

#ifdef KEX_HAS_GPU_RUNTIME

// From Hopper on, a kernel may be set up while its predecessor ends, which saves a fifth of a
// small launch. It must then wait for that one itself.
#if defined(KOKKOS_ARCH_HOPPER) || defined(KOKKOS_ARCH_BLACKWELL)
#define KEX_LAUNCHES_EARLY
#endif

// Keeps a functor whose address is taken from being copied by every thread.
#if defined(__NVCC__) && (!defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700)
#define KEX_IN_PLACE __grid_constant__
#else
#define KEX_IN_PLACE
#endif

namespace gpu {

/// Every CUDA and HIP device takes 4 KiB of arguments.
template <class Kernel>
concept FitsArguments = sizeof(Kernel) <= 4000;

/// Begins every kernel that `start` starts.
__device__ inline void follow_predecessor() {
#if defined(KEX_LAUNCHES_EARLY) && defined(__CUDA_ARCH__)
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

/// Atomics on wide types take locks, to which each source file's kernels have their own pointer.
/// That is why this function and the kernels are static.
static inline void prepare_atomics() {
#ifdef KOKKOS_ENABLE_CUDA
  desul::ensure_cuda_lock_arrays_on_device();
#else
  desul::ensure_hip_lock_arrays_on_device();
#endif
}

template <class... Argument>
void start(const Exec& exec, void (*kernel)(Argument...), std::uint32_t threads,
           unsigned block_size, const Argument&... argument) {
  void* arguments[] = {const_cast<Argument*>(&argument)...};
  const auto* const function = reinterpret_cast<const void*>(kernel);
  const dim3 blocks(static_cast<unsigned>(divide_up(threads, block_size)));
#ifdef KEX_LAUNCHES_EARLY
  cudaLaunchAttribute early{};
  early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  early.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t launch{blocks, dim3(block_size), 0, stream_of(exec), &early, 1};
  const Status status = cudaLaunchKernelExC(&launch, function, arguments);
#else
  const Status status =
      KEX_GPU(LaunchKernel)(function, blocks, dim3(block_size), arguments, 0, stream_of(exec));
#endif
  check(status, "launching a kernel");
}

/// Calls `launch()` with the instance's device current, and shows it to Kokkos Tools as a kernel
/// between `Begin` and `End`.
template <auto Begin, auto End, class Launch>
void as_kernel(const Exec& exec, std::string_view label, const Launch& launch) {
  const DeviceScope scope(device_of(exec));
  const bool watched = Kokkos::Tools::profileLibraryLoaded();
  std::uint64_t id = 0;
  if (watched) Begin(std::string(label), Kokkos::Tools::Experimental::device_id(exec), &id);
  launch();
  if (watched) End(id);
}

template <class Kernel>
__global__ __launch_bounds__(threads_per_block) static void run_threads(
    const KEX_IN_PLACE Kernel kernel, const std::uint32_t threads) {
  follow_predecessor();
  const std::uint32_t thread = blockIdx.x * threads_per_block + threadIdx.x;
  if (thread < threads) kernel(thread);
}

}  // namespace gpu

template <gpu::FitsArguments Kernel>
void launch_threads(const gpu::Exec& exec, std::string_view label, std::uint32_t threads,
                    const Kernel& kernel) {
  gpu::as_kernel<Kokkos::Tools::beginParallelFor, Kokkos::Tools::endParallelFor>(exec, label, [&] {
    gpu::prepare_atomics();
    gpu::start(exec, gpu::run_threads<Kernel>, threads, threads_per_block, kernel, threads);
  });
}

#endif

}  // namespace kex::detail
