#pragma once

#include <concepts>
#include <cstdint>

#include <kex/error.hpp>

namespace kex::mpi {

/// The global indices that a rank owns in one dimension: local index i is `first + i * step`.
struct Owned {
  /// None.
  Owned() = default;

  template <std::integral First, std::integral Count, std::integral Step = int>
  constexpr Owned(First first_index, Count how_many, Step stride = 1)
      : first(static_cast<std::int64_t>(first_index)),
        count(static_cast<std::int64_t>(how_many)),
        step(static_cast<std::int64_t>(stride)) {}

  std::int64_t first = 0;
  std::int64_t count = 0;
  std::int64_t step = 1;

  friend bool operator==(const Owned&, const Owned&) = default;
};

/// Part `part` of `extent` indices cut into `parts` runs, of which the first ones are longer by 1.
/// Throws ShapeError if there is no such part.
Owned block(std::int64_t extent, int part, int parts);

/// Part `part` of `extent` indices dealt out to `parts` in turn. Throws as block does.
Owned cyclic(std::int64_t extent, int part, int parts);

}  // namespace kex::mpi
