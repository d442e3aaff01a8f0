#pragma once

#include <source_location>
#include <string>

#include <kex/any_space.hpp>
#include <kex/managed/access.hpp>
#include <kex/managed/detail/slice.hpp>

namespace kex {

/// A shared handle to an array with a host copy and a device copy, which Kex keeps right. Any
/// thread may use any handle. As with a View, a const handle may write; const entries may not.
///
/// In the functor of kex::forall and its kin, a handle becomes a snapshot of the array's address
/// and shape. Only a snapshot has entries; elsewhere take an access.
template <class DataType, detail::ArrayLayout Layout = Kokkos::DefaultExecutionSpace::array_layout>
class ManagedArray : detail::Handle {
  using Map = detail::IndexMap<DataType, Layout>;
  using Mode = detail::Mode;
  using Origin = std::source_location;

 public:
  using data_type = DataType;
  using array_layout = Layout;
  using value_type = typename Map::value_type;
  using const_type = ManagedArray<detail::ConstData<DataType>, Layout>;
  using host_view_type = Kokkos::View<DataType, Layout, Kokkos::HostSpace>;
  using device_view_type =
      Kokkos::View<DataType, Layout, Kokkos::DefaultExecutionSpace::memory_space>;
  /// Converts to either of the two above.
  using launch_view_type = Kokkos::View<DataType, Layout, Kokkos::AnonymousSpace,
                                        Kokkos::MemoryTraits<Kokkos::Unmanaged>>;

  static constexpr std::integral_constant<std::size_t, Map::rank> rank{};

  static_assert(std::is_trivially_copyable_v<value_type>,
                "kex::ManagedArray: the element type must be trivially copyable");
  static_assert(alignof(value_type) <= 256,
                "kex::ManagedArray: entries align to at most 256 bytes");
  static_assert(Map::rank <= detail::max_rank, "kex::ManagedArray: the rank is at most 8");

  /// A handle to no array.
  ManagedArray() = default;

  /// An array that reads as zeros. Each side's memory is allocated when it is first used.
  template <detail::Integer... E>
  explicit ManagedArray(std::string label, E... extents)
      : ManagedArray(ArrayOptions{}, std::move(label), extents...) {}

  template <detail::Integer... E>
  ManagedArray(ArrayOptions options, std::string label, E... extents) {
    static_assert(
        !Map::strided,
        "kex::ManagedArray: only a slice has LayoutStride; use LayoutLeft or LayoutRight");
    detail::require_kokkos("kex::ManagedArray");
    window = detail::create_array({std::move(label), Map::rank,
                                   detail::complete_extents<Map>("kex::ManagedArray", extents...),
                                   sizeof(value_type), Map::row_major},
                                  std::move(options));
  }

  template <class First, detail::Integer... E>
    requires detail::Integer<First> || Kokkos::is_view_v<First>
  explicit ManagedArray(const First&, E...) {
    static_assert(sizeof(First) == 0,
                  "kex::ManagedArray: give a label first, as in a(\"a\", n), or adopt a View with "
                  "kex::borrow(view)");
  }

  ManagedArray(detail::Internal, detail::Window* adopted) : Handle{adopted} {}

  KOKKOS_FUNCTION ManagedArray(const ManagedArray& other) noexcept
      : Handle{other.window}, map_(other.map_) {
    KOKKOS_IF_ON_HOST((if (window) share();))
  }

  KOKKOS_FUNCTION ManagedArray(ManagedArray&& other) noexcept : map_(other.map_) {
    KOKKOS_IF_ON_HOST((if (other.window) take_from(other);))
    KOKKOS_IF_ON_DEVICE((window = other.window;))
  }

  /// To const entries, and to LayoutStride.
  template <class OtherData, class OtherLayout>
    requires(std::same_as<DataType, OtherData> ||
             std::same_as<DataType, detail::ConstData<OtherData>>) &&
                (std::same_as<Layout, OtherLayout> || Map::strided)
  KOKKOS_FUNCTION ManagedArray(const ManagedArray<OtherData, OtherLayout>& other) noexcept
      : Handle{other.window}, map_(other.map_) {
    KOKKOS_IF_ON_HOST((if (window) share();))
  }

  KOKKOS_FUNCTION ManagedArray& operator=(ManagedArray other) noexcept {
    KOKKOS_IF_ON_HOST((if (window) drop(); if (other.window) take_from(other);))
    KOKKOS_IF_ON_DEVICE((window = other.window;))
    map_ = other.map_;
    return *this;
  }

  KOKKOS_FUNCTION ~ManagedArray() { KOKKOS_IF_ON_HOST((if (window) drop();)) }

  /// A handle that launches bind for reading only.
  KOKKOS_FUNCTION const_type as_const() const { return *this; }

  /// Takes Kokkos::subview's arguments. The slice shares this array's entries and state.
  template <detail::SliceArgument... Args>
  ManagedArray<detail::SliceData<DataType, Args...>, detail::SliceLayout<Layout, Args...>> slice(
      Args... arguments) const {
    static_assert(sizeof...(Args) == Map::rank,
                  "kex::ManagedArray::slice: give one argument for each dimension: an index, "
                  "std::pair(begin, end) or Kokkos::ALL");
    const std::array<detail::Cut, sizeof...(Args)> cuts{detail::cut_of(arguments)...};
    return {detail::Internal{}, detail::slice_window(window, cuts)};
  }

  std::string label() const { return detail::label_of(window); }

  KOKKOS_FUNCTION std::size_t extent(int r) const {
    if (r >= Map::rank) return 1;
    KOKKOS_IF_ON_HOST((if (window) return detail::extent_of(*window, r);))
    KOKKOS_IF_ON_DEVICE((if (window) stop_unbound();))
    return map_.extents[r];
  }

  KOKKOS_FUNCTION int extent_int(int r) const { return static_cast<int>(extent(r)); }

  KOKKOS_FUNCTION std::size_t stride(int r) const {
    if (r >= Map::rank) return size();
    KOKKOS_IF_ON_HOST((if (window) return detail::stride_of(*window, r);))
    KOKKOS_IF_ON_DEVICE((if (window) stop_unbound();))
    return map_.stride(r);
  }

  KOKKOS_FUNCTION std::size_t size() const {
    std::size_t entries = window || map_.placed() ? 1 : 0;
    for (int r = 0; r != Map::rank; ++r) entries *= extent(r);
    return entries;
  }

  // Accesses. One on the host is ready on return; one on a stream is ready in the stream's order.
  // Each throws AccessError if it conflicts with a live access, or OutOfMemory.

  template <Where W>
  [[nodiscard]] detail::AccessOf<DataType, Layout, Mode::read, W> read(
      const W& where, Origin origin = Origin::current()) const {
    return open<Mode::read>("kex::ManagedArray::read", where, origin);
  }

  template <Where W>
  [[nodiscard]] detail::AccessOf<DataType, Layout, Mode::read_write, W> read_write(
      const W& where, Origin origin = Origin::current()) const {
    return open<Mode::read_write>("kex::ManagedArray::read_write", where, origin);
  }

  /// Moves nothing. Entries that are not written become unspecified.
  template <Where W>
  [[nodiscard]] detail::AccessOf<DataType, Layout, Mode::overwrite, W> overwrite(
      const W& where, Origin origin = Origin::current()) const {
    return open<Mode::overwrite>("kex::ManagedArray::overwrite", where, origin);
  }

  template <bool Fits = false>
  auto read(detail::AnyArgument = {}) const {
    return refuse_access<Fits>();
  }
  template <bool Fits = false>
  auto read_write(detail::AnyArgument = {}) const {
    return refuse_access<Fits>();
  }
  template <bool Fits = false>
  auto overwrite(detail::AnyArgument = {}) const {
    return refuse_access<Fits>();
  }

  /// Allocates the copy that `where` uses now, rather than on first use.
  template <LaunchSpace W>
  void allocate(const W& where) const {
    on_stream("kex::ManagedArray::allocate", where, detail::allocate_array);
  }

  /// Starts bringing the entries to `where`, and returns.
  template <LaunchSpace W>
  void prefetch(const W& where) const {
    on_stream("kex::ManagedArray::prefetch", where, detail::prefetch_array);
  }

  /// Frees the whole array's device copy, after saving what only it holds. Does nothing to an array
  /// with one copy or a borrowed device copy. Throws AccessError during an access.
  void evict() const { detail::evict_array(window); }

  /// Gives the array new extents, for every handle. Entries keep their values and new ones read as
  /// zeros. Throws AccessError during an access, and for a slice or a borrowed array.
  template <detail::Integer... E>
  void resize(E... extents) const {
    require_writable();
    detail::resize_array(window, detail::complete_extents<Map>("kex::resize", extents...), true);
  }

  /// As resize, but all entries read as zeros.
  template <detail::Integer... E>
  void realloc(E... extents) const {
    require_writable();
    detail::resize_array(window, detail::complete_extents<Map>("kex::realloc", extents...), false);
  }

  // In a launch. On a handle that is not bound, these stop the program.

  template <detail::Integer... I>
  KOKKOS_FORCEINLINE_FUNCTION value_type& operator()(I... indices) const {
#if !defined(NDEBUG) || defined(KOKKOS_ENABLE_DEBUG)
    require_bound();
#else
    // On the host a check would keep loops from vectorising; there the address itself faults,
    // and a signal handler gives the message.
    KOKKOS_IF_ON_DEVICE((require_bound();))
#endif
    return map_.at(indices...);
  }

  template <detail::Integer I>
  KOKKOS_FORCEINLINE_FUNCTION value_type& operator[](I index) const {
    return (*this)(index);
  }

  KOKKOS_FUNCTION value_type* data() const {
    require_bound();
    return map_.data;
  }

  KOKKOS_FUNCTION launch_view_type view() const {
    require_bound();
    return map_.template view<launch_view_type>();
  }

 private:
  template <class, detail::ArrayLayout>
  friend class ManagedArray;
  friend detail::Internal;

  static const detail::HandleKind& kind() {
    static constexpr detail::HandleKind value{
        {detail::bind_captured, &detail::managed_operand},
        std::is_const_v<value_type> ? Mode::read : Mode::read_write,
        place};
    return value;
  }

  static void place(const Handle& handle, const detail::Placement& placement) {
    static_cast<const ManagedArray&>(handle).map_ = Map(placement);
  }

  void share() noexcept {
    detail::retain(*window);
    detail::enlist(*this, kind());
  }

  void take_from(ManagedArray& other) noexcept {
    detail::delist(other);
    window = std::exchange(other.window, nullptr);
    detail::enlist(*this, kind());
  }

  void drop() noexcept {
    detail::delist(*this);
    detail::release(*std::exchange(window, nullptr));
  }

  KOKKOS_FUNCTION static void stop_unbound() { Kokkos::abort(KEX_UNBOUND_MESSAGE); }

  KOKKOS_FORCEINLINE_FUNCTION void require_bound() const {
    if (!map_.placed()) stop_unbound();
  }

  template <bool Fits>
  static auto refuse_access() {
    static_assert(Fits,
                  "kex::ManagedArray: take an access with read(where), read_write(where) or "
                  "overwrite(where); " KEX_WHERE_IS
                  ", which an AnySpace passes to the function that you give its visit()");
  }

  static auto require_writable() {
    static_assert(!std::is_const_v<value_type>,
                  "kex::ManagedArray: an array of const entries can only be read");
  }

  template <Mode M, class W>
  detail::AccessOf<DataType, Layout, M, W> open(const char* call, const W& where,
                                                Origin origin) const {
    if constexpr (M != Mode::read) require_writable();
    auto accesses = detail::open_all(call, where, std::array{detail::Request{window, M, origin}});
    return {detail::Internal{}, std::move(accesses[0])};
  }

  template <class W>
  void on_stream(const char* call, const W& where,
                 void (*action)(const detail::WorkStream&, detail::Window*)) const {
    using detail::with_place;
    with_place(call, where, [&](const auto& resolved) { action(detail::Queue(resolved), window); });
  }

  mutable Map map_;
};

/// `array.resize(extents...)`, as Kokkos spells it.
template <class DataType, class Layout, detail::Integer... E>
void resize(const ManagedArray<DataType, Layout>& array, E... extents) {
  array.resize(extents...);
}

/// `array.realloc(extents...)`, as Kokkos spells it.
template <class DataType, class Layout, detail::Integer... E>
void realloc(const ManagedArray<DataType, Layout>& array, E... extents) {
  array.realloc(extents...);
}

namespace detail {

template <class T>
inline constexpr bool is_managed = false;
template <class DataType, class Layout>
inline constexpr bool is_managed<ManagedArray<DataType, Layout>> = true;

template <class DataType, class Layout>
struct ArrayTraits<ManagedArray<DataType, Layout>> {
  using value_type = typename DataTraits<DataType>::value_type;
  static constexpr int rank = DataTraits<DataType>::rank;
  template <class Exec>
  static constexpr bool reachable_from = true;

  static void describe(const ManagedArray<DataType, Layout>& array, Operand& operand) {
    operand.kind = &managed_operand;
    operand.array = Internal::window(array);
  }
};

}  // namespace detail
}  // namespace kex
