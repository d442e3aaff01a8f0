#pragma once

// Binding the arrays that a functor has captured.

#include <kex/managed/detail/handle.hpp>

#include "claim.hpp"

namespace kex::detail::inline managed {

/// What a launch without kex::uses does with the array.
Request request_of(const Captured& captured);

/// Turns a handle into a snapshot, whose copies touch no shared state. It gets its entries if they
/// lie within one of the open `claims`, and otherwise only its shape.
void take_snapshot(const Captured& captured, Claims claims);

}  // namespace kex::detail::inline managed
