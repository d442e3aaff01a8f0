#pragma once

// From View's data-type syntax and a layout to addresses.

#include <Kokkos_Core.hpp>
#include <concepts>
#include <type_traits>
#include <utility>

#include <kex/error.hpp>
#include <kex/managed/detail/core.hpp>

namespace kex::detail::inline managed {

template <class T>
struct DataTraits {
  using value_type = T;
  using const_type = const T;
  static constexpr int rank = 0;
};

template <class T>
struct DataTraits<T*> : DataTraits<T> {
  using const_type = typename DataTraits<T>::const_type*;
  static constexpr int rank = DataTraits<T>::rank + 1;
};

template <class T, std::size_t N>
struct DataTraits<T[N]> : DataTraits<T> {
  using const_type = typename DataTraits<T>::const_type[N];
  static constexpr int rank = DataTraits<T>::rank + 1;
};

template <class T, int Rank>
struct WithRank : WithRank<T*, Rank - 1> {};

template <class T>
struct WithRank<T, 0> : std::type_identity<T> {};

template <class DataType>
using ConstData = typename DataTraits<DataType>::const_type;

template <class Layout>
concept DenseLayout =
    std::same_as<Layout, Kokkos::LayoutLeft> || std::same_as<Layout, Kokkos::LayoutRight>;

template <class Layout>
concept ArrayLayout = DenseLayout<Layout> || std::same_as<Layout, Kokkos::LayoutStride>;

/// Integers and enumerations.
template <class T>
concept Integer = std::is_integral_v<T> || std::is_enum_v<T>;

template <class DataType, class Layout>
struct IndexMap {
  using value_type = typename DataTraits<DataType>::value_type;
  static constexpr int rank = DataTraits<DataType>::rank;
  static constexpr int rank_dynamic = rank - static_cast<int>(std::rank_v<DataType>);
  static constexpr bool strided = !DenseLayout<Layout>;
  static constexpr bool row_major = std::same_as<Layout, Kokkos::LayoutRight>;

  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  value_type* data = reinterpret_cast<value_type*>(nowhere);
  std::int64_t extents[rank > 0 ? rank : 1] = {};
  std::int64_t strides[strided && rank > 0 ? rank : 1] = {};

  IndexMap() = default;

  explicit IndexMap(const Placement& placement)
      : data(reinterpret_cast<value_type*>(placement.data)) {
    for (int r = 0; r != rank; ++r) {
      extents[r] = placement.extents[r];
      if constexpr (strided) strides[r] = placement.strides[r];
    }
  }

  template <class OtherData, class OtherLayout>
  KOKKOS_FUNCTION explicit IndexMap(const IndexMap<OtherData, OtherLayout>& other)
      : data(other.data) {
    for (int r = 0; r != rank; ++r) {
      extents[r] = other.extents[r];
      if constexpr (strided) strides[r] = other.stride(r);
    }
  }

  /// Extent R if the type fixes it, else 0.
  template <int R>
  static constexpr std::int64_t fixed =
      R < rank_dynamic ? 0 : std::extent_v<DataType, (R < rank_dynamic ? 0 : R - rank_dynamic)>;

  KOKKOS_FORCEINLINE_FUNCTION bool placed() const {
    return reinterpret_cast<std::uintptr_t>(data) != nowhere;
  }

  KOKKOS_FUNCTION std::int64_t stride(int r) const {
    if constexpr (strided) {
      return strides[r];
    } else {
      std::int64_t stride = 1;
      for (int k = 0; k != rank; ++k) {
        if (row_major ? k > r : k < r) stride *= extents[k];
      }
      return stride;
    }
  }

  template <class... I>
  KOKKOS_FORCEINLINE_FUNCTION value_type& at(I... indices) const {
    static_assert(sizeof...(I) == rank, "kex::ManagedArray: give one index for each dimension");
    if constexpr (rank == 0) {
      return *data;
    } else {
      const std::int64_t index[] = {static_cast<std::int64_t>(indices)...};
#if !defined(NDEBUG) || defined(KOKKOS_ENABLE_DEBUG_BOUNDS_CHECK)
      for (int r = 0; r != rank; ++r) {
        if (index[r] < 0 || index[r] >= extents[r]) {
          Kokkos::abort("kex::ManagedArray: an index is out of bounds");
        }
      }
#endif
      return data[offset<0>(index)];
    }
  }

  template <class View>
  KOKKOS_FUNCTION View view() const {
    Layout layout;
    for (int r = 0; r != rank; ++r) {
      layout.dimension[r] = extents[r];
      if constexpr (strided) layout.stride[r] = strides[r];
    }
    return View(data, layout);
  }

 private:
  /// Of the dimensions from the K-th fastest on.
  template <int K>
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t offset(const std::int64_t* index) const {
    constexpr int r = row_major ? rank - 1 - K : K;
    if constexpr (K == rank - 1) {
      return strided ? index[r] * strides[strided ? r : 0] : index[r];
    } else if constexpr (strided) {
      return index[r] * strides[r] + offset<K + 1>(index);
    } else {
      return index[r] + (fixed<r> > 0 ? fixed<r> : extents[r]) * offset<K + 1>(index);
    }
  }
};

/// All extents, from the dynamic ones or from all.
template <class Map, Integer... E>
PerAxis complete_extents(const char* call, E... given) {
  static_assert(sizeof...(E) == Map::rank_dynamic || sizeof...(E) == Map::rank,
                "kex::ManagedArray: give one extent for each * of the data type, as in "
                "ManagedArray<double**> a(\"a\", n, m)");
  PerAxis extents{static_cast<std::int64_t>(given)...};
  [[maybe_unused]] const auto fix = [&](int r, std::int64_t fixed) {
    if (r < Map::rank_dynamic) return;
    if (r < static_cast<int>(sizeof...(E)) && extents[r] != fixed) {
      throw ShapeError(std::string(call) + ": extent " + std::to_string(r) + " is " +
                       std::to_string(extents[r]) + ", but the type fixes it at " +
                       std::to_string(fixed));
    }
    extents[r] = fixed;
  };
  [&]<int... R>(std::integer_sequence<int, R...>) {
    (fix(R, Map::template fixed<R>), ...);
  }(std::make_integer_sequence<int, Map::rank>());
  return extents;
}

}  // namespace kex::detail::inline managed
