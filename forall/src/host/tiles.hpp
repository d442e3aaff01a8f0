#pragma once

#include <algorithm>
#include <cstdint>

#include <kex/detail/plan.hpp>

namespace kex::detail {

/// A cut of a nest into tiles. A tile spans part of two dimensions, its columns and its rows.
/// Tiles are numbered with the nest's inner dimensions running fastest.
class Tiles {
 public:
  struct Limits {
    std::int64_t entries;
    std::int64_t columns;
  };

  Tiles(const Nest& nest, int columns_along, int rows_along, Limits limits);

  /// The most entries a tile should have if `shares` threads are to get about as many each.
  static std::int64_t fair_size(std::int64_t entries, int shares);

  /// How many of `threads` can have a tile.
  int shares(int threads) const {
    return static_cast<int>(std::min<std::int64_t>(threads, count_));
  }

  /// Calls `visit(first_index, columns, rows)` for each tile of one of `shares` equal shares.
  template <class Visit>
  void for_each(int share, int shares, const Visit& visit) const {
    Indices index{};
    for (std::int64_t left = start(share, shares, index); left > 0; --left) {
      visit(index, span(index, column_dimension), span(index, row_dimension));
      for (int d = 0; d < nest_.rank && (index[d] += steps_[d]) >= nest_.extents[d]; ++d) {
        index[d] = 0;
      }
    }
  }

  int column_dimension;
  int row_dimension;

 private:
  /// Sets `index`, which is zero, to a share's first tile, and returns how many tiles it has.
  std::int64_t start(int share, int shares, Indices& index) const;

  std::int64_t span(const Indices& index, int d) const {
    return std::min(steps_[d], nest_.extents[d] - index[d]);
  }

  const Nest& nest_;
  Indices steps_;
  std::int64_t count_ = 1;
};

}  // namespace kex::detail
