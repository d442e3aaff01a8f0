#include "copy_tile.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace kex::detail {
namespace {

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

using Words = std::uint32_t __attribute__((vector_size(16)));
using Doublewords = std::uint64_t __attribute__((vector_size(16)));

void transpose(Doublewords (&v)[2]) {
  const Doublewords first = __builtin_shufflevector(v[0], v[1], 0, 2);
  v[1] = __builtin_shufflevector(v[0], v[1], 1, 3);
  v[0] = first;
}

void transpose(Words (&v)[4]) {
  for (int round = 0; round < 2; ++round) {
    const Words next[] = {__builtin_shufflevector(v[0], v[2], 0, 4, 1, 5),
                          __builtin_shufflevector(v[0], v[2], 2, 6, 3, 7),
                          __builtin_shufflevector(v[1], v[3], 0, 4, 1, 5),
                          __builtin_shufflevector(v[1], v[3], 2, 6, 3, 7)};
    std::ranges::copy(next, v);
  }
}

/// For a source that is contiguous down its columns and a target that is contiguous along its rows.
template <class Vector, int Side>
void copy_turned(const Cursor& to, const Cursor& from, std::int64_t columns, std::int64_t rows) {
  constexpr std::int64_t size = sizeof(Vector) / Side;
  const std::int64_t block_columns = columns / Side * Side;
  const std::int64_t block_rows = rows / Side * Side;
  for (std::int64_t column = 0; column < block_columns; column += Side) {
    const std::byte* source = offset(from, column, 0).data;
    std::byte* target = offset(to, column, 0).data;
    const std::int64_t step = from.step;
    const std::int64_t pitch = to.pitch;
    for (std::int64_t row = 0; row < block_rows; row += Side, source += sizeof(Vector)) {
      Vector block[Side];
      for (int k = 0; k < Side; ++k) std::memcpy(&block[k], source + k * step, sizeof(Vector));
      transpose(block);
      for (int k = 0; k < Side; ++k, target += pitch)
        std::memcpy(target, &block[k], sizeof(Vector));
    }
  }
  copy_entries<size>(offset(to, 0, block_rows), offset(from, 0, block_rows), block_columns,
                     rows - block_rows, size);
  copy_entries<size>(offset(to, block_columns, 0), offset(from, block_columns, 0),
                     columns - block_columns, rows, size);
}

}  // namespace

void copy_tile(Cursor to, Cursor from, std::int64_t columns, std::int64_t rows, std::int64_t size) {
  if (to.step == size && from.pitch == size && from.step > size && rows >= 4 && columns >= 4) {
    if (size == 4) return copy_turned<Words, 4>(to, from, columns, rows);
    if (size == 8) return copy_turned<Doublewords, 2>(to, from, columns, rows);
  }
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

void prefetch_tile(Cursor tile, std::int64_t columns, std::int64_t rows, std::int64_t size) {
  if (tile.step != size) {
    std::swap(columns, rows);
    std::swap(tile.step, tile.pitch);
  }
  const std::int64_t run = columns * size;
  if (tile.step != size || run > 8 * cache_line || tile.pitch < 2 * run) return;
  for (; rows > 0; --rows, tile.data += tile.pitch) {
    for (std::int64_t at = 0; at < run; at += cache_line) __builtin_prefetch(tile.data + at, 0, 2);
    __builtin_prefetch(tile.data + run - 1, 0, 2);
  }
}

}  // namespace kex::detail
