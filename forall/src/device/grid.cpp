#include <kex/detail/device/grid.hpp>

#include <algorithm>
#include <bit>
#include <cmath>

namespace kex::detail {
namespace {

/// Leaves room below 2^31 for rounding up to whole threads and packs.
constexpr std::int64_t most_cells = (std::int64_t{1} << 31) - (1 << 16);

/// How many values each digit of a cell's number takes. Dimensions are in the grid's order.
Indices digit_ranges(const Nest& piece, const GridShape& shape) {
  Indices ranges = piece.extents;
  std::swap(ranges[1], ranges[shape.row_dimension]);
  ranges[0] = divide_up(ranges[0] + shape.padding, std::int64_t{shape.width} << shape.column_bits);
  ranges[1] = divide_up(ranges[1], std::int64_t{1} << shape.row_bits);
  return ranges;
}

void cover(Nest piece, Indices origin, const GridShape& shape, GridLaunch launch) {
  const Indices ranges = digit_ranges(piece, shape);
  std::int64_t cells = std::int64_t{1} << (shape.column_bits + shape.row_bits);
  for (int d = 0; d < piece.rank; ++d) {
    cells = std::min(cells * std::min(ranges[d], most_cells + 1), most_cells + 1);
  }

  if (cells > most_cells || piece.extents[0] > most_cells) {
    int d = piece.rank - 1;
    while (d > 0 && (piece.extents[d] == 1 || piece.extents[0] > most_cells)) --d;
    const std::int64_t whole = piece.extents[d];
    piece.extents[d] = static_cast<std::int64_t>(std::bit_ceil(std::uint64_t(whole / 3)));
    cover(piece, origin, shape, launch);
    origin[d] += piece.extents[d];
    piece.extents[d] = whole - piece.extents[d];
    return cover(piece, origin, shape, launch);
  }

  Grid grid{};
  grid.cells = static_cast<std::uint32_t>(cells);
  grid.rank = piece.rank;
  grid.columns = static_cast<std::int32_t>(piece.extents[0]);
  grid.rows = static_cast<std::uint32_t>(piece.extents[shape.row_dimension]);
  grid.column_bits = shape.column_bits;
  grid.row_bits = shape.row_bits;
  for (int d = 0; d < piece.rank && piece.rank > 1; ++d) {
    grid.digits[d] = Divisor(static_cast<std::uint32_t>(ranges[d]));
  }
  launch(grid, origin);
}

/// How far before its start a row's first pack can begin, when packs follow the first array.
int padding_for(const Plan& plan, int width) {
  const Track& lead = plan.tracks()[0];
  if (!lead.has_unit_step()) return 0;
  for (int d = 1; d < plan.rank; ++d) {
    if (lead.strides[d] % (lead.element_size * width) != 0) return width - 1;
  }
  // Pieces of a row start at multiples of a large power of two, which keeps this offset.
  return static_cast<int>(reinterpret_cast<std::intptr_t>(lead.data) / lead.element_size % width);
}

}  // namespace

Divisor::Divisor(std::uint32_t divisor)
    : divisor_(divisor), shift_(static_cast<std::uint32_t>(std::bit_width(divisor - 1))) {
  const std::uint64_t excess = (std::uint64_t{1} << shift_) - divisor;
  multiplier_ = static_cast<std::uint32_t>((excess << 32U) / divisor + 1);
}

void for_each_grid(const Nest& nest, const GridShape& shape, GridLaunch launch) {
  cover(nest, {}, shape, launch);
}

/// Starting threads limits a light body, and too few threads leave a heavy one's last wave half
/// empty. So a loop takes as many turns as it has waves.
std::uint32_t turns_for(std::uint32_t cells, int concurrency) {
  const double fillings = static_cast<double>(cells) / concurrency;
  return static_cast<std::uint32_t>(std::clamp(std::lround(std::sqrt(fillings)), 1L, 8L));
}

GridShape shape_for(const Plan& plan, int width) {
  GridShape shape;
  // Where layouts cross, a warp takes a few packs of several rows, so that it uses whole sectors
  // of the arrays that run along rows and of those that run across. Tiles of 8 packs by 32 rows
  // were the fastest on an H100.
  const int crossing = plan.crossing_dimension();
  const bool tiled = crossing > 0;
  const auto suits_packs = [&](const Track& track) {
    return track.has_unit_step() || track.strides[0] == 0 ||
           (tiled && track.strides[crossing] < track.strides[0]);
  };
  if (plan.extents[0] >= width && std::ranges::all_of(plan.tracks(), suits_packs)) {
    shape.width = width;
    shape.padding = padding_for(plan, width);
  }
  if (tiled) {
    const auto bits_within = [](std::int64_t count, int most) {
      return std::min(static_cast<int>(std::bit_width(std::uint64_t(count))) - 1, most);
    };
    shape.row_dimension = crossing;
    shape.row_bits = bits_within(plan.extents[crossing], 5);
    shape.column_bits = bits_within(divide_up(plan.extents[0], shape.width), 3);
  }
  return shape;
}

}  // namespace kex::detail
