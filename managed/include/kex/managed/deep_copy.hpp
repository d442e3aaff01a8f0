#pragma once

#include <ranges>

#include <kex/entrywise.hpp>
#include <kex/managed/borrow.hpp>

namespace kex {
namespace detail::inline managed {

template <class T>
concept HostRange = std::ranges::contiguous_range<T> && std::ranges::sized_range<T> && !AnyView<T>;

/// A managed array, a View, or a contiguous range in host memory.
template <class T>
concept Copyable = is_managed<T> || AnyView<T> || HostRange<T>;

/// A range as a View, and anything else as it is.
template <class T>
decltype(auto) as_operand(T& object) {
  if constexpr (HostRange<std::remove_const_t<T>>) {
    using Entry = std::remove_reference_t<std::ranges::range_reference_t<T>>;
    return Kokkos::View<Entry*, Kokkos::HostSpace>(std::ranges::data(object),
                                                   std::ranges::size(object));
  } else {
    return std::as_const(object);
  }
}

template <class T>
struct Constant {
  T value;
  KOKKOS_FUNCTION T operator()() const { return value; }
};

template <class W, class To, class From>
void copy_entries(const W& where, const To& to, const From& from) {
  if constexpr (Copyable<From>) {
    kex::entrywise("kex::deep_copy", where, to, ops::identity, from);
  } else {
    kex::entrywise("kex::deep_copy", where, to, from);
  }
}

/// Runs the copy on `where`, or else on the side that can reach the View among its operands.
template <Where W, class To, class From>
void route_copy(const W& where, const To& to, const From& from) {
  using Exec = ExecOf<W>;
  using HostExec = Kokkos::DefaultHostExecutionSpace;
  using DeviceExec = Kokkos::DefaultExecutionSpace;
  const Exec exec = place_of("kex::deep_copy", where).exec;
  if constexpr (reaches<Exec, To, From>) {
    copy_entries(where, to, from);
    if constexpr (runs_on_host<Exec> && !is_synchronous<Exec>) exec.fence("kex::deep_copy");
  } else if constexpr (reaches<HostExec, To, From>) {
    // The stream may still be at work on a View that both sides reach.
    if constexpr ((AnyView<To> && reaches<Exec, To>) || (AnyView<From> && reaches<Exec, From>)) {
      exec.fence("kex::deep_copy");
    }
    route_copy(host, to, from);
    try {
      if constexpr (is_managed<To>) to.prefetch(where);
    } catch (const OutOfMemory&) {
      return;  // the copy is complete, and waits on the host
    }
  } else if constexpr (reaches<DeviceExec, To, From>) {
    route_copy(device, to, from);
    DeviceExec().fence("kex::deep_copy");
  } else {
    using Entry = typename To::non_const_value_type;
    const auto staging = [&]<std::size_t... R>(std::index_sequence<R...>) {
      return ManagedArray<typename WithRank<Entry, sizeof...(R)>::type>("kex::deep_copy::staging",
                                                                        to.extent(R)...);
    }(std::make_index_sequence<To::rank>());
    route_copy(where, staging, from);
    route_copy(where, to, staging);
  }
}

}  // namespace detail::inline managed

/// Copies between managed arrays, Views and, at rank 1, contiguous ranges such as std::vector, or
/// fills with a scalar. Layouts may differ. The copy is ordered on `where`, and has finished with
/// ordinary host memory on return. Throws ShapeError unless the extents agree.
template <LaunchSpace W, class Destination, class Source>
  requires detail::Copyable<std::remove_cvref_t<Destination>>
void deep_copy(const W& where, Destination&& destination, const Source& source) {
  const auto& to = detail::as_operand(destination);
  using To = std::remove_cvref_t<decltype(to)>;
  using Entry = typename To::value_type;
  static_assert(!std::is_const_v<Entry>, "kex::deep_copy: the destination's entries are const");
  const auto copy_from = [&](const auto& from) {
    using detail::with_place;
    with_place("kex::deep_copy", where, [&]<class Exec>(const detail::Place<Exec>& place) {
      if constexpr (!detail::has_device) {
        if (place.side == detail::Side::host) return detail::route_copy(host, to, from);
      }
      detail::route_copy(place.exec, to, from);
    });
  };
  if constexpr (detail::Copyable<Source>) {
    const auto& from = detail::as_operand(source);
    using From = std::remove_cvref_t<decltype(from)>;
    static_assert(std::same_as<const Entry, const typename From::value_type>,
                  "kex::deep_copy: the element types differ; convert with kex::entrywise");
    static_assert(To::rank == From::rank,
                  "kex::deep_copy: the ranks differ; take a slice, or stretch the source with "
                  "kex::entrywise and kex::broadcast");
    for (int r = 0; r != static_cast<int>(To::rank); ++r) {
      if (to.extent(r) == from.extent(r)) continue;
      detail::require_same_extents("kex::deep_copy", detail::shape_of(to), detail::shape_of(from));
    }
    copy_from(from);
  } else {
    static_assert(std::convertible_to<Source, Entry>,
                  "kex::deep_copy: the source is neither an array nor a value of the element type");
    copy_from(detail::Constant<Entry>{static_cast<Entry>(source)});
  }
}

template <bool Fits = false>
auto deep_copy(KEX_ANY_ARGUMENTS) {
  static_assert(Fits,
                "kex::deep_copy: the arguments are (where, destination, source). The destination "
                "is a managed array, a View or a contiguous range; " KEX_WHERE_IS);
}

}  // namespace kex
