#pragma once

#include <cstddef>

#include "box.hpp"

namespace kex::detail::inline managed {

/// A copy or a fill of one box, as contiguous rows under as few loops as possible.
struct Transfer {
  std::byte* to = nullptr;
  const std::byte* from = nullptr;  ///< null for a fill
  unsigned char fill = 0;
  std::int64_t row_bytes = 0;
  int loops = 0;
  PerAxis counts{};  ///< innermost first
  PerAxis to_pitches{};
  PerAxis from_pitches{};

  std::int64_t rows() const;
  std::int64_t bytes() const { return rows() * row_bytes; }

  /// Row number `index`, alone.
  Transfer row(std::int64_t index) const;
};

/// One end of a transfer: an unpadded array that holds `whole`.
struct Endpoint {
  std::byte* data;
  const Box& whole;
};

Transfer plan_copy(const Box& box, std::int64_t element_size, Endpoint to, Endpoint from);
Transfer plan_fill(const Box& box, std::int64_t element_size, Endpoint to, unsigned char value);

/// Carries out bytes [begin, end) of a transfer within host memory.
void run_part(const Transfer& transfer, std::int64_t begin, std::int64_t end);

}  // namespace kex::detail::inline managed
