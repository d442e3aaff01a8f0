#include "staging.hpp"

#include <algorithm>
#include <utility>

#include "../math/narrow_calls.hpp"
#include "copy_tile.hpp"

namespace kex::detail {

thread_local constinit bool made_narrow_math_call = false;

namespace {

/// Rows shorter than this leave much of a math function's vectors empty.
constexpr std::int64_t short_row = 128;

}  // namespace

void Stager::run(const Cursor* tile, std::int64_t columns, std::int64_t rows) {
  bool contiguous = true;
  bool gathers_pay = columns >= 16;
  for (std::size_t a = 0; a < sizes_.size(); ++a) {
    if (tile[a].step == sizes_[a]) continue;
    contiguous = false;
    // For a light functor the buffer pays only to repeat an input or to turn it.
    const bool turned = tile[a].step >= cache_line && rows >= 8 && tile[a].pitch < cache_line;
    gathers_pay =
        gathers_pay && std::cmp_greater_equal(a, kernel_.outputs) && (tile[a].step == 0 || turned);
  }
  // Once a functor has been seen to call math functions, later launches know it from the start.
  const bool calls_math =
      kernel_.strided == nullptr || kernel_.cost->calls_math.load(std::memory_order_relaxed);
  made_narrow_math_call = false;
  const bool join_rows = calls_math && columns < short_row && rows > 1;
  if (contiguous && !join_rows) {
    run_contiguous(tile, columns, rows);
  } else if (!(calls_math || gathers_pay) || !run_staged(tile, columns, rows, join_rows)) {
    kernel_.strided(kernel_.mapping, tile, columns, rows);
  }
  if (made_narrow_math_call && !calls_math)
    kernel_.cost->calls_math.store(true, std::memory_order_relaxed);
}

/// The processor's own prefetcher falls behind a functor that computes between its loads, so data
/// from beyond the caches is fetched a piece ahead.
void Stager::run_contiguous(const Cursor* tile, std::int64_t columns, std::int64_t rows) const {
  constexpr std::int64_t piece = 256;
  if (!beyond_cache_ || columns < 2 * piece)
    return kernel_.contiguous(kernel_.mapping, tile, columns, rows);
  Cursor cursors[max_arrays];
  for (std::int64_t row = 0; row < rows; ++row) {
    for (std::int64_t column = 0; column < columns; column += piece) {
      for (std::size_t a = 0; a < sizes_.size(); ++a) {
        cursors[a] = offset(tile[a], column, row);
        const std::int64_t bytes = piece * sizes_[a];
        for (std::int64_t at = bytes; at < 2 * bytes; at += cache_line)
          __builtin_prefetch(cursors[a].data + at);
      }
      kernel_.contiguous(kernel_.mapping, cursors, std::min(piece, columns - column), 1);
    }
  }
}

bool Stager::needs_buffer(std::size_t a, const Cursor& cursor, std::int64_t columns,
                          bool join_rows) const {
  return cursor.step != sizes_[a] || (join_rows && cursor.pitch != columns * sizes_[a]);
}

bool Stager::run_staged(const Cursor* tile, std::int64_t columns, std::int64_t rows,
                        bool join_rows) {
  const std::size_t arrays = sizes_.size();
  std::int64_t entry_bytes = 0;
  for (std::size_t a = 0; a < arrays; ++a) {
    if (needs_buffer(a, tile[a], columns, join_rows)) entry_bytes += sizes_[a];
  }
  // A multiple of the cache line, so that each array's part of the buffer is aligned.
  const std::int64_t room = buffer_bytes / std::max<std::int64_t>(entry_bytes, 1) & -cache_line;
  if (room < short_row) return false;
  const std::int64_t most_columns = std::min(columns, room);
  const std::int64_t most_rows = room / most_columns;

  for (std::size_t a = 0; a < arrays && beyond_cache_; ++a)
    prefetch_tile(tile[a], columns, rows, sizes_[a]);

  const auto run_part = [&](std::int64_t column, std::int64_t row, std::int64_t width,
                            std::int64_t height) {
    Cursor staged[max_arrays];
    std::byte* free = buffer_;
    for (std::size_t a = 0; a < arrays; ++a) {
      staged[a] = offset(tile[a], column, row);
      if (!needs_buffer(a, tile[a], columns, join_rows)) continue;
      const Cursor buffered{free, sizes_[a], width * sizes_[a]};
      free += room * sizes_[a];
      // A row's first part is its widest, and has left a repeated value in place.
      const bool is_there = column > 0 && tile[a].step == 0 && height == 1;
      if (std::cmp_greater_equal(a, kernel_.outputs) && !is_there) {
        copy_tile(buffered, staged[a], width, height, sizes_[a]);
      }
      staged[a] = buffered;
    }
    run_contiguous(staged, join_rows ? width * height : width, join_rows ? 1 : height);
    for (int a = 0; a < kernel_.outputs; ++a) {
      if (needs_buffer(a, tile[a], columns, join_rows)) {
        copy_tile(offset(tile[a], column, row), staged[a], width, height, sizes_[a]);
      }
    }
  };
  for (std::int64_t row = 0; row < rows; row += most_rows) {
    for (std::int64_t column = 0; column < columns; column += most_columns) {
      run_part(column, row, std::min(most_columns, columns - column),
               std::min(most_rows, rows - row));
    }
  }
  return true;
}

}  // namespace kex::detail
