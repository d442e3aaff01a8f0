#pragma once

#include <kex/detail/host/driver.hpp>

namespace kex::detail {

inline constexpr std::int64_t cache_line = 64;

/// Copies a tile of entries of `size` bytes between an array and a dense buffer, either way.
void copy_tile(Cursor to, Cursor from, std::int64_t columns, std::int64_t rows, std::int64_t size);

/// Starts fetching a tile made of short runs, which the processor's own prefetcher cannot foresee.
void prefetch_tile(Cursor tile, std::int64_t columns, std::int64_t rows, std::int64_t size);

inline Cursor offset(const Cursor& cursor, std::int64_t column, std::int64_t row) {
  return {cursor.data + column * cursor.step + row * cursor.pitch, cursor.step, cursor.pitch};
}

}  // namespace kex::detail
