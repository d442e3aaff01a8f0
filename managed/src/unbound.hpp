#pragma once

// Optimised host code indexes a handle without asking whether it is bound. One that is not faults
// at `nowhere`, and a handler then names the fix. Every other fault goes on as it would have.

namespace kex::detail::inline managed {

void start_explaining_faults();

/// Leaves a handler that the application has installed in the meantime.
void stop_explaining_faults();

}  // namespace kex::detail::inline managed
