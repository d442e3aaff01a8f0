#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>

#include <kex/detail/device/grid.hpp>

namespace kex::detail {

/// A thread takes a cell in each of its turns, spaced so that a warp's cells are always adjacent.
struct Interleave {
  static constexpr std::uint32_t group = 64;

  static std::uint32_t threads(std::uint32_t cells, std::uint32_t turns) {
    return static_cast<std::uint32_t>(divide_up(cells, std::int64_t{group} * turns)) * group;
  }

  KOKKOS_FORCEINLINE_FUNCTION static std::uint32_t cell(std::uint32_t thread, std::uint32_t turn,
                                                        std::uint32_t turns) {
    return (thread / group * turns + turn) * group + thread % group;
  }
};

/// The hint keeps a large functor out of constant memory, whose reuse makes the host wait. The
/// bound and the chunk size spare Kokkos searches that it would repeat at every launch.
template <unsigned BlockSize, class Exec>
auto device_policy(const Exec& exec, std::uint32_t threads) {
  using Policy =
      Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::uint32_t>, Kokkos::LaunchBounds<BlockSize>,
                          Kokkos::Experimental::WorkItemProperty::HintLightWeight_t>;
  return Policy(exec, 0, threads, Kokkos::ChunkSize(1));
}

}  // namespace kex::detail
