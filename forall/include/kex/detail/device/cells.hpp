#pragma once

#include <kex/detail/device/grid.hpp>
#include <kex/detail/device/pack.hpp>
#include <kex/detail/tuple.hpp>

namespace kex::detail {

/// Finds a grid's cells in `Arrays` arrays. Rows are cut at the pack boundaries of the first
/// array, whose entries are `LeadSize` bytes long.
template <std::size_t Arrays, int Width, std::size_t LeadSize>
class Cells {
 public:
  struct Cell {
    std::byte* first[Arrays];
    Lanes lanes;
  };

  Cells(const Plan& plan, const GridShape& shape, const Grid& grid, const Indices& origin)
      : grid_(grid), aligns_(shape.padding > 0) {
    for (std::size_t a = 0; a < Arrays; ++a) {
      const Track& track = plan.tracks()[a];
      data_[a] = track.at(origin, plan.rank);
      for (int d = 0; d < plan.rank; ++d) strides_[d][a] = track.strides[d];
      if (plan.rank > 1) std::swap(strides_[1][a], strides_[shape.row_dimension][a]);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t step(std::size_t array) const {
    return strides_[0][array];
  }

  KOKKOS_FORCEINLINE_FUNCTION Cell find(std::uint32_t number) const {
    Cell cell;
    for (std::size_t a = 0; a < Arrays; ++a) cell.first[a] = data_[a];
    bool inside = number < grid_.cells;
    std::uint32_t pack = number;
    if (grid_.rank > 1) {
      pack = take_bits(number, grid_.column_bits);
      std::uint32_t row = take_bits(number, grid_.row_bits);
      pack |= grid_.digits[0].take_digit(number) << grid_.column_bits;
      row |= grid_.digits[1].take_digit(number) << grid_.row_bits;
      inside = inside && row < grid_.rows;
      advance(cell, 1, row);
#ifdef __CUDA_ARCH__
#pragma unroll 1
#endif
      for (int d = 2; d < grid_.rank; ++d) advance(cell, d, grid_.digits[d].take_digit(number));
    }
    auto column = static_cast<std::int32_t>(pack * Width);
    if (Width > 1 && aligns_) {
      column -= static_cast<std::int32_t>(reinterpret_cast<std::uintptr_t>(cell.first[0]) /
                                          LeadSize % Width);
    }
    advance(cell, 0, column);
    cell.lanes = {Width > 1 ? Kokkos::max(-column, 0) : 0,
                  inside ? Kokkos::min(grid_.columns - column, int{Width}) : 0};
    return cell;
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION static std::uint32_t take_bits(std::uint32_t& n, std::uint32_t bits) {
    const std::uint32_t low = n & ((1U << bits) - 1);
    n >>= bits;
    return low;
  }

  template <class Index>
  KOKKOS_FORCEINLINE_FUNCTION void advance(Cell& cell, int d, Index index) const {
    for (std::size_t a = 0; a < Arrays; ++a) cell.first[a] += index * strides_[d][a];
  }

  Grid grid_;
  bool aligns_;
  std::byte* data_[Arrays];
  std::int64_t strides_[max_dimensions][Arrays];
};

/// The packs that one cell has loaded from the arrays In.
template <int Width, class... In>
struct Packs : Slot<In::position, Pack<typename In::type, Width>>... {
  template <class Finder>
  KOKKOS_FORCEINLINE_FUNCTION void load_inner([[maybe_unused]] const Finder& cells,
                                              [[maybe_unused]] const typename Finder::Cell& cell) {
    (slot<In::position>(*this).load_inner(cell.first[In::position], cells.step(In::position)), ...);
  }

  template <class Finder>
  KOKKOS_FORCEINLINE_FUNCTION void load_edge([[maybe_unused]] const Finder& cells,
                                             [[maybe_unused]] const typename Finder::Cell& cell) {
    (slot<In::position>(*this).load_edge(cell.first[In::position], cells.step(In::position),
                                         cell.lanes),
     ...);
  }

  /// Their entries in one lane.
  struct Entries {
    const Packs& packs;
    int lane;

    template <class S>
    KOKKOS_FORCEINLINE_FUNCTION typename S::type get() const {
      return slot<S::position>(packs).values().lane[lane];
    }
  };
};

}  // namespace kex::detail
