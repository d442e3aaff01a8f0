#pragma once

#include <Kokkos_Macros.hpp>
#include <cstddef>
#include <utility>

namespace kex::detail {

template <std::size_t I, class T>
struct Slot {
  T value;
};

template <class Sequence, class... T>
struct Slots;

template <std::size_t... I, class... T>
struct Slots<std::index_sequence<I...>, T...> : Slot<I, T>... {};

/// A tuple that device code can use. Initialise it as `{{a}, {b}}`.
template <class... T>
using Tuple = Slots<std::index_sequence_for<T...>, T...>;

template <std::size_t I, class T>
KOKKOS_FORCEINLINE_FUNCTION T& slot(Slot<I, T>& tuple) {
  return tuple.value;
}

template <std::size_t I, class T>
KOKKOS_FORCEINLINE_FUNCTION const T& slot(const Slot<I, T>& tuple) {
  return tuple.value;
}

/// An element type, and which of a call's arrays has it. Outputs come first.
template <std::size_t Position, class T>
struct ArrayAt {
  static constexpr std::size_t position = Position;
  using type = T;
};

template <class... T>
struct List {};

}  // namespace kex::detail
