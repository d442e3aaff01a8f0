#pragma once

#include <optional>
#include <utility>

#include <kex/where.hpp>

namespace kex {

/// A `where` chosen at run time: kex::host, kex::device, or an instance of the default host or
/// device execution space. Work launched on one is compiled for both spaces.
class AnySpace {
  using HostExec = Kokkos::DefaultHostExecutionSpace;
  using DeviceExec = Kokkos::DefaultExecutionSpace;

 public:
  /// kex::device.
  AnySpace() = default;
  AnySpace(DeviceTag) {}
  AnySpace(HostTag) : side_(detail::Side::host) {}

  template <ExecutionSpace Exec>
    requires std::same_as<Exec, HostExec> || std::same_as<Exec, DeviceExec>
  AnySpace(const Exec& exec) : side_(detail::place_of("kex::AnySpace", exec).side) {
    if constexpr (std::same_as<Exec, DeviceExec>) {
      device_ = exec;
    } else {
      host_ = exec;
    }
  }

  /// Returns `f(instance)`. `f` takes either space and returns the same type for both.
  template <class F>
    requires std::invocable<F&, const HostExec&> && std::invocable<F&, const DeviceExec&>
  std::invoke_result_t<F&, const DeviceExec&> visit(F&& f) const {
    return visit_place("kex::AnySpace::visit",
                       [&](const auto& place) -> decltype(auto) { return f(place.exec); });
  }

  /// Waits for the work on this instance, and no other.
  void fence() const {
    visit([](const auto& exec) { exec.fence("kex::AnySpace::fence"); });
  }

 private:
  template <class F>
  decltype(auto) visit_place(std::string_view call, F&& f) const {
    if (side_ == detail::Side::host) {
      return f(host_ ? detail::place_of(call, *host_) : detail::place_of(call, host));
    }
    return f(device_ ? detail::place_of(call, *device_) : detail::place_of(call, device));
  }

  template <class F>
  friend decltype(auto) with_place(std::string_view call, const AnySpace& where, F&& f) {
    return where.visit_place(call, f);
  }

  // Tags hold no instance, so that they can be stored before initialize and after finalize.
  std::optional<HostExec> host_;
  std::optional<DeviceExec> device_;
  detail::Side side_ = detail::Side::device;
};

/// Where a launch runs: a Where, or an AnySpace.
template <class T>
concept LaunchSpace = Where<T> || std::same_as<T, AnySpace>;

namespace detail {

/// Returns `f(place)`. Call it unqualified: AnySpace brings its own overload.
template <Where W, class F>
decltype(auto) with_place(std::string_view call, const W& where, F&& f) {
  return f(place_of(call, where));
}

}  // namespace detail
}  // namespace kex
