#pragma once

// How a loop nest is numbered for a device launch, which counts in 32 bits.

#include <Kokkos_Macros.hpp>
#include <cstdint>

#include <kex/detail/function_ref.hpp>
#include <kex/detail/plan.hpp>

namespace kex::detail {

/// Divides numbers below 2^31 by a constant, with a multiplication and a shift.
class Divisor {
 public:
  Divisor() = default;
  explicit Divisor(std::uint32_t divisor);

  /// Divides `n` in place and returns the remainder.
  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t take_digit(std::uint32_t& n) const {
    const auto high = static_cast<std::uint32_t>((std::uint64_t{n} * multiplier_) >> 32U);
    const std::uint32_t quotient = (high + n) >> shift_;
    const std::uint32_t digit = n - quotient * divisor_;
    n = quotient;
    return digit;
  }

 private:
  std::uint32_t divisor_;
  std::uint32_t multiplier_;
  std::uint32_t shift_;
};

/// How the cells of a launch lie over a nest. A cell is `width` entries of the innermost
/// dimension. Cells are numbered in tiles of 2^column_bits by 2^row_bits, the rows being those of
/// the dimension `row_dimension`.
struct GridShape {
  int width = 1;
  int padding = 0;  ///< how far before a row's start its first cell may begin
  int column_bits = 0;
  int row_bits = 0;
  int row_dimension = 1;
};

/// One launch. Its dimensions are the nest's, with `row_dimension` and 1 exchanged.
struct Grid {
  Divisor digits[max_dimensions];
  std::uint32_t cells;
  int rank;
  std::int32_t columns;
  std::uint32_t rows;
  std::uint32_t column_bits;
  std::uint32_t row_bits;
};

using GridLaunch = CallableRef<const Grid&, const Indices&>;

/// Covers a nest with as few grids as 32 bits allow, and calls `launch` with each
/// grid and the index in the nest where it starts.
void for_each_grid(const Nest& nest, const GridShape& shape, GridLaunch launch);

/// How many of a loop's cells each thread takes, on a device that holds `concurrency` threads.
std::uint32_t turns_for(std::uint32_t cells, int concurrency);

/// The shape for a plan whose kernel can take packs of `width` entries, or single entries.
GridShape shape_for(const Plan& plan, int width);

}  // namespace kex::detail
