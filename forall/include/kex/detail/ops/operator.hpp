#pragma once

#include <kex/detail/numbers.hpp>

namespace kex::detail {

/// The base of the type of every member of kex::ops.
struct BuiltIn {};

template <class F>
concept BuiltInOperator = std::derived_from<F, BuiltIn>;

/// Gives `Definition::of` its arguments in their common precision, halves as float.
template <class Definition>
struct Operator : BuiltIn {
  template <class... T>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(const T&... x) const
      -> decltype(Definition::of(promote<T...>(x)...)) {
    return Definition::of(promote<T...>(x)...);
  }
};

/// The type in which C computes a math function of T.
template <class T>
using Floating = std::conditional_t<std::integral<T>, double, T>;

}  // namespace kex::detail

#define KEX_OF KOKKOS_FORCEINLINE_FUNCTION static
