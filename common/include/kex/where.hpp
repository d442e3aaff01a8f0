#pragma once

#include <Kokkos_Core.hpp>
#include <concepts>
#include <string_view>

#include <kex/detail/any_argument.hpp>
#include <kex/detail/side.hpp>
#include <kex/error.hpp>

static_assert(KOKKOS_VERSION >= 40500, "Kex needs Kokkos 4.5 or later");

// The end of a message about a call's arguments.
#define KEX_WHERE_IS "`where` is kex::host, kex::device or an execution-space instance"

namespace kex {

struct HostTag {};
struct DeviceTag {};

/// The default instance of Kokkos::DefaultHostExecutionSpace.
inline constexpr HostTag host{};
/// The default instance of Kokkos::DefaultExecutionSpace.
inline constexpr DeviceTag device{};

template <class T>
concept ExecutionSpace = Kokkos::is_execution_space_v<T>;

/// Where work runs, known at compile time: an execution-space instance, kex::host or kex::device.
template <class T>
concept Where = ExecutionSpace<T> || std::same_as<T, HostTag> || std::same_as<T, DeviceTag>;

namespace detail {

template <class Exec>
inline constexpr bool runs_on_host =
    Kokkos::SpaceAccessibility<Kokkos::HostSpace, typename Exec::memory_space>::assignable;

inline constexpr bool has_device = !runs_on_host<Kokkos::DefaultExecutionSpace>;

/// A `where`, resolved. In a host-only build only kex::host is on the host side, which is what
/// lets a simulated device tell the two apart.
template <ExecutionSpace Exec>
struct Place {
  using execution_space = Exec;
  Exec exec;
  Side side;
};

/// Throws Error, naming `call`, unless Kokkos is initialized and not yet finalized.
void require_kokkos(std::string_view call);

template <ExecutionSpace Exec>
Place<Exec> place_of(std::string_view call, const Exec& exec) {
  require_kokkos(call);
  return {exec, has_device && runs_on_host<Exec> ? Side::host : Side::device};
}

inline Place<Kokkos::DefaultHostExecutionSpace> place_of(std::string_view call, HostTag) {
  require_kokkos(call);
  return {Kokkos::DefaultHostExecutionSpace(), Side::host};
}

inline Place<Kokkos::DefaultExecutionSpace> place_of(std::string_view call, DeviceTag) {
  require_kokkos(call);
  return {Kokkos::DefaultExecutionSpace(), Side::device};
}

/// The execution space that a `where` stands for.
template <Where W>
using ExecOf = typename decltype(place_of("", std::declval<W>()))::execution_space;

}  // namespace detail
}  // namespace kex
