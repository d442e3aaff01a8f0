#pragma once

// Giving locked arrays their memory and taking it away, within the device's budget.

#include "array.hpp"

namespace kex::detail::inline managed {

/// Makes sure that each array has the copy that `stream` works on. Evicts other arrays if the
/// budget allows it. Throws OutOfMemory, or Crowded.
void allocate_copies(const char* call, std::span<Array* const> arrays, const WorkStream& stream);

/// Does not wait, and does not save the entries. A borrowed copy stays.
void free_copy(Array& array, Side side);

}  // namespace kex::detail::inline managed
