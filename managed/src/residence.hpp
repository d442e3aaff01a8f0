#pragma once

// Giving locked arrays their memory and taking it away, within the device's budget.

#include "array.hpp"

namespace kex::detail::inline managed {

/// A block that is not yet the array's, for first use on the stream with this id, after the events
/// put in `pending`. Throws as `allocate_copies` does.
Block obtain(const char* call, Array& array, Side side, std::size_t bytes, std::uint64_t stream,
             Held held, Events& pending);

/// Undoes `obtain`.
void surrender(Array& array, Side side, Block block, std::size_t bytes, Events pending);

/// Makes sure that each array has the copy that `stream` works on. Evicts other arrays if the
/// budget allows it. Throws OutOfMemory, or Crowded.
void allocate_copies(const char* call, Held arrays, const WorkStream& stream);

/// Does not wait, and does not save the entries. A borrowed copy stays.
void free_copy(Array& array, Side side);

}  // namespace kex::detail::inline managed
