#include "tiles.hpp"

namespace kex::detail {
namespace {

/// The length of the fewest equal pieces of at most `most`, in whole `unit`s if there is room.
std::int64_t piece_length(std::int64_t extent, std::int64_t most, std::int64_t unit) {
  if (extent <= most) return extent;
  if (most < unit) unit = 1;
  const std::int64_t pieces = divide_up(extent, most / unit * unit);
  return divide_up(divide_up(extent, pieces), unit) * unit;
}

}  // namespace

Tiles::Tiles(const Nest& nest, int columns_along, int rows_along, Limits limits)
    : column_dimension(columns_along), row_dimension(rows_along), nest_(nest) {
  constexpr std::int64_t whole_vectors = 64;
  steps_.fill(1);
  const std::int64_t columns = steps_[columns_along] = piece_length(
      nest.extents[columns_along], std::min(limits.columns, limits.entries), whole_vectors);
  if (nest.rank > 1) {
    steps_[rows_along] = piece_length(nest.extents[rows_along], limits.entries / columns, 16);
  }
  for (int d = 0; d < nest.rank; ++d) count_ *= divide_up(nest.extents[d], steps_[d]);
}

std::int64_t Tiles::fair_size(std::int64_t entries, int shares) {
  constexpr std::int64_t tiles_per_share = 8;
  constexpr std::int64_t worth_a_call = 2048;
  if (shares == 1) return entries;
  const std::int64_t each = divide_up(entries, shares);
  return divide_up(each, std::clamp<std::int64_t>(each / worth_a_call, 1, tiles_per_share));
}

std::int64_t Tiles::start(int share, int shares, Indices& index) const {
  if (shares == 1) return count_;
  const std::int64_t least = count_ / shares;
  const std::int64_t with_extra = count_ % shares;
  std::int64_t number = share * least + std::min<std::int64_t>(share, with_extra);
  for (int d = 0; d < nest_.rank; ++d) {
    const std::int64_t along = divide_up(nest_.extents[d], steps_[d]);
    index[d] = number % along * steps_[d];
    number /= along;
  }
  return least + (share < with_extra ? 1 : 0);
}

}  // namespace kex::detail
