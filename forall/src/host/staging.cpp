#include "staging.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "../math/narrow_calls.hpp"

namespace kex::detail {

thread_local constinit bool made_narrow_math_call = false;

namespace {

constexpr std::int64_t cache_line = 64;

/// Rows shorter than this leave much of a math function's vectors empty.
constexpr std::int64_t short_row = 128;

/// Size is the entries' size, or 0 to take it from `size`.
template <std::int64_t Size>
void copy_entries(Cursor to, Cursor from, std::int64_t columns, std::int64_t rows,
                  std::int64_t size) {
  if constexpr (Size > 0) size = Size;
  for (; rows > 0; --rows, to.data += to.pitch, from.data += from.pitch) {
    if (to.step == size && from.step == size && columns * size >= cache_line) {
      std::memcpy(to.data, from.data, columns * size);
    } else if (Size > 0 && to.step == size && from.step == 0) {
      std::byte value[std::max<std::int64_t>(Size, 1)];
      std::memcpy(value, from.data, Size);
      for (std::int64_t c = 0; c < columns; ++c) std::memcpy(to.data + c * Size, value, Size);
    } else {
      for (std::int64_t c = 0; c < columns; ++c) {
        std::memcpy(to.data + c * to.step, from.data + c * from.step, size);
      }
    }
  }
}

void copy_tile(Cursor to, Cursor from, std::int64_t columns, std::int64_t rows, std::int64_t size) {
  // Follow memory rather than the buffer, unless that makes the inner loop very short.
  const std::int64_t step = std::max(to.step, from.step);
  const std::int64_t pitch = std::max(to.step > from.step ? to.pitch : from.pitch, size);
  if (rows >= 8 && (columns < 8 || (step >= cache_line && pitch < step))) {
    std::swap(columns, rows);
    std::swap(to.step, to.pitch);
    std::swap(from.step, from.pitch);
  }
  switch (size) {
    case 1:
      return copy_entries<1>(to, from, columns, rows, size);
    case 2:
      return copy_entries<2>(to, from, columns, rows, size);
    case 4:
      return copy_entries<4>(to, from, columns, rows, size);
    case 8:
      return copy_entries<8>(to, from, columns, rows, size);
    case 16:
      return copy_entries<16>(to, from, columns, rows, size);
    default:
      return copy_entries<0>(to, from, columns, rows, size);
  }
}

Cursor offset(const Cursor& cursor, std::int64_t column, std::int64_t row) {
  return {cursor.data + column * cursor.step + row * cursor.pitch, cursor.step, cursor.pitch};
}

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
  const bool join_rows = calls_math_ && columns < short_row && rows > 1;
  if (contiguous && !join_rows) {
    made_narrow_math_call = false;
    kernel_.contiguous(kernel_.mapping, tile, columns, rows);
  } else if (!(calls_math_ || gathers_pay) || !run_staged(tile, columns, rows, join_rows)) {
    made_narrow_math_call = false;
    kernel_.strided(kernel_.mapping, tile, columns, rows);
  }
  calls_math_ = calls_math_ || made_narrow_math_call;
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

  const auto run_part = [&](std::int64_t column, std::int64_t row, std::int64_t width,
                            std::int64_t height) {
    Cursor staged[max_arrays];
    std::byte* free = buffer_;
    for (std::size_t a = 0; a < arrays; ++a) {
      staged[a] = offset(tile[a], column, row);
      if (!needs_buffer(a, tile[a], columns, join_rows)) continue;
      const Cursor buffered{free, sizes_[a], width * sizes_[a]};
      free += room * sizes_[a];
      if (std::cmp_greater_equal(a, kernel_.outputs)) {
        copy_tile(buffered, staged[a], width, height, sizes_[a]);
      }
      staged[a] = buffered;
    }
    kernel_.contiguous(kernel_.mapping, staged, join_rows ? width * height : width,
                       join_rows ? 1 : height);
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
