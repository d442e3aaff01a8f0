#pragma once

#include <kex/detail/gpu_runtime.hpp>
#include <kex/detail/stream.hpp>
#include <kex/where.hpp>

namespace kex::detail {

/// Whether a launch on Exec is complete when it returns.
template <class Exec>
inline constexpr bool is_synchronous = false;
#ifdef KOKKOS_ENABLE_SERIAL
template <>
inline constexpr bool is_synchronous<Kokkos::Serial> = true;
#endif
#ifdef KOKKOS_ENABLE_OPENMP
template <>
inline constexpr bool is_synchronous<Kokkos::OpenMP> = true;
#endif

/// For a space without events: a fence stands in for one.
template <class Exec>
struct FencingBackend final : Backend {
  EventPtr record(const WorkStream& stream) const override {
    static_cast<const Exec*>(stream.handle)->fence("kex::record_event");
    return nullptr;
  }
};

/// Specialised for each execution space that has events.
template <class Exec>
struct StreamTraits {
  static WorkStream describe(const Exec& exec) {
    if constexpr (is_synchronous<Exec>) {
      return {};
    } else {
      static const FencingBackend<Exec> backend;
      return {.backend = &backend, .handle = &exec};
    }
  }
};

#ifdef KEX_HAS_GPU_RUNTIME
template <>
struct StreamTraits<gpu::Exec> {
  static WorkStream describe(const gpu::Exec& exec) {
    return gpu_stream(gpu::stream_of(exec), gpu::device_of(exec));
  }
};
#endif

/// A Place without its type, for compiled code. It refers to the Place and must not outlive it.
class Queue : public WorkStream {
 public:
  template <class Exec>
  explicit Queue(const Place<Exec>& place) : WorkStream(StreamTraits<Exec>::describe(place.exec)) {
    side = place.side;
  }
};

}  // namespace kex::detail
