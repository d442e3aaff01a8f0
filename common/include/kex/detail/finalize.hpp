#pragma once

namespace kex::detail {

/// Kokkos::push_finalize_hook, for modules whose first uses may come on several threads at once.
void at_finalize(void (*hook)());

}  // namespace kex::detail
