#pragma once

// Whether strided arrays share memory.

#include <kex/detail/operand.hpp>

namespace kex::detail {

/// Exact: whether two indices of an array that is not empty give the same entry.
bool overlaps_itself(const Operand& array);

/// Exact: whether they share a byte.
bool overlap(const Operand& a, const Operand& b);

/// Whether writing `output` may change an entry of `input` that another index has still to read.
/// Where strides are too tangled to decide quickly, it says yes.
bool may_clobber(const Operand& output, const Operand& input);

}  // namespace kex::detail
