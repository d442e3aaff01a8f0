#pragma once

// The counts behind kex::statistics.

#include "platform.hpp"

namespace kex::detail::inline managed {

void count_transfer(Side to, std::size_t bytes);
void count_eviction();
void count_streamed_call();

/// A call to the system's allocator or an application's resource.
void count_allocation(Space space);

// A block that goes to an array, and one that comes back.
void count_taken(Space space, std::size_t bytes);
void count_given(Space space, std::size_t bytes);

}  // namespace kex::detail::inline managed
