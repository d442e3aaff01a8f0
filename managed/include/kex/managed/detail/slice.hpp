#pragma once

#include <kex/managed/detail/index_map.hpp>

namespace kex::detail::inline managed {

template <class T>
concept IndexRange = requires(const T& range) {
  static_cast<std::int64_t>(range.first);
  static_cast<std::int64_t>(range.second);
};

/// An index, a pair of indices, or Kokkos::ALL.
template <class T>
concept SliceArgument = Integer<T> || IndexRange<T> || std::same_as<T, Kokkos::ALL_t>;

template <class T>
inline constexpr Cut::Kind cut_kind = Integer<T>      ? Cut::index
                                      : IndexRange<T> ? Cut::range
                                                      : Cut::all;

template <SliceArgument T>
Cut cut_of([[maybe_unused]] const T& argument) {
  if constexpr (Integer<T>) {
    return {Cut::index, static_cast<std::int64_t>(argument)};
  } else if constexpr (IndexRange<T>) {
    return {Cut::range, static_cast<std::int64_t>(argument.first),
            static_cast<std::int64_t>(argument.second)};
  } else {
    return {Cut::all};
  }
}

/// From the fastest dimension on: whole ones, then at most one range, then only indices.
template <class Layout, class... Args>
constexpr bool stays_dense() {
  constexpr int rank = sizeof...(Args);
  const std::array<Cut::Kind, rank> kinds{cut_kind<Args>...};
  bool whole_so_far = DenseLayout<Layout>;
  for (int k = 0; k != rank; ++k) {
    const Cut::Kind kind = kinds[std::same_as<Layout, Kokkos::LayoutRight> ? rank - 1 - k : k];
    if (kind != Cut::index && !whole_so_far) return false;
    whole_so_far = whole_so_far && kind == Cut::all;
  }
  return true;
}

template <class DataType, class... Args>
using SliceData = typename WithRank<typename DataTraits<DataType>::value_type,
                                    (0 + ... + (cut_kind<Args> != Cut::index))>::type;

template <class Layout, class... Args>
using SliceLayout =
    std::conditional_t<stays_dense<Layout, Args...>(), Layout, Kokkos::LayoutStride>;

}  // namespace kex::detail::inline managed
