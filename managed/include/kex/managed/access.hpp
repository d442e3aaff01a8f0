#pragma once

#include <array>
#include <memory>
#include <utility>

#include <kex/managed/detail/handle.hpp>
#include <kex/managed/detail/index_map.hpp>

namespace kex {

/// The right to use a managed array's entries in one place, until it is released or destroyed.
/// Meanwhile the entries stay at their addresses, and a conflicting request throws AccessError.
template <class DataType, class Layout, class MemorySpace>
class Access {
  using Map = detail::IndexMap<DataType, Layout>;

 public:
  using value_type = typename Map::value_type;
  using view_type = Kokkos::View<DataType, Layout, MemorySpace>;

  /// One that has been released.
  Access() = default;

  Access(detail::Internal, detail::AccessPtr open)
      : open_(std::move(open)), map_(detail::placement_of(*open_)) {}

  Access(const Access&) = delete;  // capture or copy its view() instead

  Access(Access&& other) noexcept
      : open_(std::move(other.open_)), map_(std::exchange(other.map_, {})) {}

  Access& operator=(Access&& other) noexcept {
    open_ = std::move(other.open_);
    map_ = std::exchange(other.map_, {});
    return *this;
  }

  template <detail::Integer... I>
  value_type& operator()(I... indices) const {
    static_assert(Kokkos::SpaceAccessibility<Kokkos::HostSpace, MemorySpace>::accessible,
                  "kex::Access: the host cannot index device memory; pass view() to a kernel");
#ifndef NDEBUG
    detail::require_open("kex::Access::operator()", open_.get());
#endif
    return map_.at(indices...);
  }

  template <detail::Integer I>
  value_type& operator[](I index) const {
    return (*this)(index);
  }

  value_type* data() const {
    detail::require_open("kex::Access::data", open_.get());
    return map_.data;
  }

  /// Valid for work enqueued on this access's `where` while the access lives.
  view_type view() const& {
    detail::require_open("kex::Access::view", open_.get());
    return map_.template view<view_type>();
  }

  template <bool Named = false>
  view_type view() const&& {
    static_assert(Named, "kex::Access::view: the View would outlive this access; name the access");
    return {};
  }

  std::size_t extent(int r) const { return r < Map::rank ? map_.extents[r] : 1; }
  std::size_t stride(int r) const { return r < Map::rank ? map_.stride(r) : size(); }

  std::size_t size() const {
    std::size_t entries = 1;
    for (int r = 0; r != Map::rank; ++r) entries *= map_.extents[r];
    return entries;
  }

  /// Blocks until the data, and whatever else is on the stream, is ready for code outside it.
  void wait() const { detail::wait_for_access(open_.get()); }

  /// Ends the access. It does not wait: later users of the array follow the work enqueued so far.
  void release() noexcept { *this = Access(); }

 private:
  detail::AccessPtr open_;
  Map map_;
};

namespace detail::inline managed {

template <class DataType, class Layout, Mode M, class W>
using AccessOf = Access<std::conditional_t<M == Mode::read, ConstData<DataType>, DataType>, Layout,
                        typename ExecOf<W>::memory_space>;

template <Where W, std::size_t N>
std::array<AccessPtr, N> open_all(const char* call, const W& where,
                                  const std::array<Request, N>& requests) {
  std::array<AccessPtr, N> accesses;
  if constexpr (is_synchronous<ExecOf<W>>) {
    open_accesses(call, Queue(place_of(call, where)), nullptr, requests, accesses);
  } else {
    const auto place = std::make_shared<Place<ExecOf<W>>>(place_of(call, where));
    open_accesses(call, Queue(*place), place, requests, accesses);
  }
  return accesses;
}

}  // namespace detail::inline managed
}  // namespace kex
