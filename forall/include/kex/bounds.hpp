#pragma once

#include <Kokkos_Core.hpp>
#include <concepts>
#include <cstdint>

#include <kex/detail/operand.hpp>

namespace kex {

/// Any integer, so that a braced list may mix `int` and `size_t`.
struct Index {
  template <std::integral T>
  constexpr Index(T index) : value(static_cast<std::int64_t>(index)) {}
  std::int64_t value;
};

template <class T>
concept LoopOrder = std::same_as<T, Kokkos::LayoutLeft> || std::same_as<T, Kokkos::LayoutRight>;

/// The indices from `begin` up to, but not including, `end`. As with `for` loops, it is empty if
/// any end is not past its begin. The index that is contiguous in Order runs fastest.
template <std::size_t Rank, LoopOrder Order>
struct Bounds {
  static_assert(Rank <= detail::max_rank, "kex::bounds: the rank is at most 8");
  std::array<std::int64_t, Rank> begin;
  std::array<std::int64_t, Rank> end;
};

/// `bounds({1, 1}, {n - 1, m - 1})`. The default order suits managed arrays and default Views.
template <LoopOrder Order = Kokkos::DefaultExecutionSpace::array_layout, std::size_t Rank>
Bounds<Rank, Order> bounds(const Index (&begin)[Rank], const Index (&end)[Rank]) {
  Bounds<Rank, Order> result{};
  for (std::size_t r = 0; r < Rank; ++r) {
    result.begin[r] = begin[r].value;
    result.end[r] = end[r].value;
  }
  return result;
}

/// Of one dimension.
inline Bounds<1, Kokkos::DefaultExecutionSpace::array_layout> bounds(Index begin, Index end) {
  return {{begin.value}, {end.value}};
}

}  // namespace kex
