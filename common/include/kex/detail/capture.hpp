#pragma once

// The hook by which arrays captured in a functor bind to a launch.

#include <concepts>

#include <kex/detail/queue.hpp>

namespace kex::detail {

/// The base of what kex::uses returns.
struct UseListBase {};

template <class T>
concept UseList = std::derived_from<T, UseListBase>;

/// Stands in for kex::uses where the user gave none.
struct AllCaptured : UseListBase {};

/// Calls `launch(bound)`, where `bound` is `functor` with its managed arrays bound to `place`.
template <class Exec, UseList Uses, class Functor, class Launch>
void launch_bound(const char* /*call*/, const Place<Exec>& /*place*/, const Uses& /*uses*/,
                  const Functor& functor, const Launch& launch) {
  launch(functor);
}

}  // namespace kex::detail
