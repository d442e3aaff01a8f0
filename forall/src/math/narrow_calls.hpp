#pragma once

namespace kex::detail {

/// Set when a math function is called on less than a whole vector. That tells the host driver that
/// a functor it cannot see into is worth feeding with long contiguous runs.
extern thread_local constinit bool made_narrow_math_call;

}  // namespace kex::detail
