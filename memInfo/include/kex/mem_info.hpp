#pragma once

#include <cstddef>
#include <system_error>

#include <kex/any_space.hpp>
#include <kex/bytes.hpp>
#include <kex/detail/gpu_runtime.hpp>
#include <kex/detail/memory_kind.hpp>
#include <kex/host_mem_info.hpp>

namespace kex {

/// A Kokkos memory space, execution space or Kokkos::Device.
template <class T>
concept HasMemory = requires { typename T::memory_space; };

namespace detail {

/// Stands for the GPU of the default instance.
inline constexpr int default_gpu = -1;

MemInfo query(MemoryKind kind, int ordinal = default_gpu);
std::error_code query(MemoryKind kind, std::size_t* free, std::size_t* total) noexcept;

}  // namespace detail

/// The memory of a space; for a GPU's, on the default instance's device. Throws Error when it
/// cannot know, as for a GPU before Kokkos::initialize. Safe from any thread; waits for no kernel.
template <HasMemory Space = Kokkos::DefaultExecutionSpace>
MemInfo mem_info() {
  return detail::query(detail::known_memory_kind<Space>());
}

/// The memory in which `where` allocates; for a GPU instance, on its own device. The thread's
/// current device stays as it was.
template <LaunchSpace W>
MemInfo mem_info([[maybe_unused]] const W& where) {
  if constexpr (std::same_as<W, AnySpace>) {
    return where.visit([](const auto& exec) { return kex::mem_info(exec); });
#ifdef KEX_HAS_GPU_RUNTIME
  } else if constexpr (std::same_as<W, detail::gpu::Exec>) {
    detail::require_kokkos("kex::mem_info");
    return detail::query(detail::known_memory_kind<W>(), detail::gpu::device_of(where));
#endif
  } else {
    return mem_info<detail::ExecOf<W>>();
  }
}

/// Whether `bytes` fit in `free` now. It reserves nothing, and throws as mem_info does.
template <HasMemory Space = Kokkos::DefaultExecutionSpace>
[[nodiscard]] bool can_allocate(std::size_t bytes) {
  return bytes <= mem_info<Space>().free;
}

template <LaunchSpace W>
[[nodiscard]] bool can_allocate(const W& where, std::size_t bytes) {
  return bytes <= kex::mem_info(where).free;
}

template <bool Fits = false>
auto mem_info(KEX_ANY_ARGUMENTS) {
  static_assert(Fits,
                "kex::mem_info: give a memory space as a type, as in "
                "mem_info<Kokkos::HostSpace>(), or call mem_info(where); " KEX_WHERE_IS);
}

/// mem_info in the shape of cudaMemGetInfo. On failure both values are 0.
template <HasMemory Space = Kokkos::DefaultExecutionSpace>
std::error_code MemGetInfo(std::size_t* free, std::size_t* total) noexcept {
  return detail::query(detail::known_memory_kind<Space>(), free, total);
}

}  // namespace kex
