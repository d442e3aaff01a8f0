#pragma once

// Managed arrays over memory that existing code owns. The array keeps the Views alive, never frees
// or evicts them, and makes them current when its last handle goes or Kokkos is finalized. Until
// then, use them only inside an access. Borrowing memory twice throws AccessError.

#include <kex/managed/array.hpp>

namespace kex {
namespace detail::inline managed {

template <class T>
concept AnyView = Kokkos::is_view_v<T>;

template <class T>
concept AnyDualView = requires(T dual) {
  dual.view_host();
  dual.view_device();
  dual.clear_sync_state();
};

template <class Exec, class View>
inline constexpr bool can_reach =
    Kokkos::SpaceAccessibility<Exec, typename View::memory_space>::accessible;

template <class View>
using Borrowed = ManagedArray<typename View::data_type, typename View::array_layout>;

/// Of a View or a managed array.
template <class Array>
ArraySpec shape_of(const Array& array) {
  ArraySpec spec{array.label(),
                 Array::rank,
                 {},
                 sizeof(typename Array::value_type),
                 std::same_as<typename Array::array_layout, Kokkos::LayoutRight>};
  for (int r = 0; r != spec.rank; ++r) spec.extents[r] = array.extent(r);
  return spec;
}

template <class View>
ArraySpec spec_of(const View& view) {
  static_assert(DenseLayout<typename View::array_layout>,
                "kex::borrow: the View must have LayoutLeft or LayoutRight");
  if (!view.span_is_contiguous()) {
    throw ShapeError("kex::borrow: \"" + view.label() + "\" spans " + std::to_string(view.span()) +
                     " entries for its " + std::to_string(view.size()) +
                     "; borrow a View without gaps, and slice that");
  }
  return shape_of(view);
}

template <class View>
void* address_of(const View& view) {
  return const_cast<typename View::non_const_value_type*>(view.data());
}

template <class HostView, class DeviceView>
Borrowed<DeviceView> borrow_pair(const HostView& on_host, const DeviceView& on_device, Loan loan) {
  static_assert(can_reach<Kokkos::DefaultHostExecutionSpace, HostView> &&
                    can_reach<Kokkos::DefaultExecutionSpace, DeviceView>,
                "kex::borrow: give the host's View first and the device's second");
  static_assert(
      std::same_as<typename HostView::value_type, typename DeviceView::non_const_value_type> &&
          std::same_as<typename HostView::value_type, typename DeviceView::value_type> &&
          HostView::rank == DeviceView::rank &&
          (HostView::rank < 2 ||
           std::same_as<typename HostView::array_layout, typename DeviceView::array_layout>),
      "kex::borrow: the two Views must be writable, with the same element type, rank and layout");
  require_kokkos("kex::borrow");
  require_same_extents("kex::borrow", spec_of(on_host), spec_of(on_device));
  loan.host = on_host.data();
  loan.device = on_device.data();
  return {Internal{}, borrow_array(spec_of(on_device), std::move(loan))};
}

}  // namespace detail::inline managed

/// The View is the copy on its own side, and Kex supplies the other. A View that both sides can
/// reach, as every View in a host-only build, serves both.
template <detail::AnyView View>
detail::Borrowed<View> borrow(const View& view) {
  constexpr bool host_reaches = detail::can_reach<Kokkos::DefaultHostExecutionSpace, View>;
  constexpr bool device_reaches = detail::can_reach<Kokkos::DefaultExecutionSpace, View>;
  detail::require_kokkos("kex::borrow");
  return {detail::Internal{},
          detail::borrow_array(detail::spec_of(view),
                               {.host = host_reaches ? detail::address_of(view) : nullptr,
                                .device = device_reaches ? detail::address_of(view) : nullptr,
                                .host_current = host_reaches,
                                .device_current = device_reaches,
                                .owner = std::make_shared<View>(view)})};
}

/// A View and its mirror. `current` is kex::host or kex::device: the one that holds the data now.
template <detail::AnyView HostView, detail::AnyView DeviceView, class Tag>
  requires std::same_as<Tag, HostTag> || std::same_as<Tag, DeviceTag>
detail::Borrowed<DeviceView> borrow(const HostView& on_host, const DeviceView& on_device,
                                    Tag /*current*/) {
  return detail::borrow_pair(
      on_host, on_device,
      {.host_current = std::same_as<Tag, HostTag>,
       .device_current = std::same_as<Tag, DeviceTag>,
       .owner = std::make_shared<std::pair<HostView, DeviceView>>(on_host, on_device)});
}

/// Both Views of a Kokkos::DualView, as its flags describe them. It comes back in sync.
template <detail::AnyDualView Dual>
detail::Borrowed<typename Dual::t_dev> borrow(Dual dual) {
  struct Owner {
    Dual dual;
    bool lent = false;
    ~Owner() {
      if (lent) dual.clear_sync_state();
    }
  };
  const auto owner = std::make_shared<Owner>();
  owner->dual = dual;
  auto array = detail::borrow_pair(dual.view_host(), dual.view_device(),
                                   {.host_current = !dual.need_sync_host(),
                                    .device_current = !dual.need_sync_device(),
                                    .owner = owner});
  // From here on Kex tracks the changes, and a sync by the DualView would undo them.
  dual.clear_sync_state();
  owner->lent = true;
  return array;
}

template <bool Fits = false>
auto borrow(KEX_ANY_ARGUMENTS) {
  static_assert(
      Fits,
      "kex::borrow: the arguments are (view), (dual_view), or (host_view, device_view, current), "
      "where `current` is kex::host or kex::device; wrap other memory in an unmanaged View");
}

}  // namespace kex
