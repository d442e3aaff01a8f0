#pragma once

#include <Kokkos_Core.hpp>

namespace kex::detail {

enum class MemoryKind : unsigned char { unknown, sycl, host, device, managed };

template <class MemorySpace>
consteval MemoryKind memory_kind() {
  using std::is_same_v;
  MemoryKind kind = MemoryKind::unknown;
  if (is_same_v<MemorySpace, Kokkos::HostSpace>) kind = MemoryKind::host;
#if defined(KOKKOS_ENABLE_CUDA)
  if (is_same_v<MemorySpace, Kokkos::CudaSpace>) kind = MemoryKind::device;
  if (is_same_v<MemorySpace, Kokkos::CudaUVMSpace>) kind = MemoryKind::managed;
  if (is_same_v<MemorySpace, Kokkos::CudaHostPinnedSpace>) kind = MemoryKind::host;
#elif defined(KOKKOS_ENABLE_HIP)
  if (is_same_v<MemorySpace, Kokkos::HIPSpace>) kind = MemoryKind::device;
  if (is_same_v<MemorySpace, Kokkos::HIPManagedSpace>) kind = MemoryKind::managed;
  if (is_same_v<MemorySpace, Kokkos::HIPHostPinnedSpace>) kind = MemoryKind::host;
#elif defined(KOKKOS_ENABLE_SYCL)
  if (is_same_v<typename MemorySpace::execution_space, Kokkos::SYCL>) kind = MemoryKind::sycl;
  if (is_same_v<MemorySpace, Kokkos::SharedHostPinnedSpace>) kind = MemoryKind::host;
#endif
  return kind;
}

/// The kind of a space's memory. The compiler's backtrace names a space that is refused.
template <class Space>
consteval MemoryKind known_memory_kind() {
  constexpr MemoryKind kind = memory_kind<typename Space::memory_space>();
  static_assert(kind != MemoryKind::sycl,
                "kex::mem_info: SYCL's device and shared memory spaces are not supported");
  static_assert(kind != MemoryKind::unknown,
                "kex::mem_info: this memory space is none of Kokkos's host, CUDA and HIP spaces");
  return kind;
}

}  // namespace kex::detail
