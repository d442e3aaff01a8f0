#pragma once

#include <kex/detail/numbers.hpp>
#include <kex/detail/tuple.hpp>

namespace kex::detail {

/// A functor's argument that comes from an array.
template <class S>
struct FromArray {
  using type = typename S::type;

  template <class Entries>
  KOKKOS_FORCEINLINE_FUNCTION decltype(auto) from(const Entries& entries) const {
    return entries.template get<S>();
  }
};

/// A functor's argument that is the same for every entry.
template <class T>
struct FromScalar {
  using type = T;
  T value;

  template <class Entries>
  KOKKOS_FORCEINLINE_FUNCTION const T& from(const Entries& /*entries*/) const {
    return value;
  }
};

/// What a kernel computes. Outs and Ins are Lists of ArrayAt. Kernels call `functor` themselves,
/// so that a functor for the host alone never meets the device compiler.
template <class F, class Outs, class Ins, class... Argument>
struct Mapping {
  using Sequence = std::index_sequence_for<Argument...>;
  F functor;
  Tuple<Argument...> arguments;
};

template <class T>
concept Pair = requires(T pair) { pair.second; };

/// The part of a functor's result that belongs to output K. A single output takes all of it.
template <std::size_t K, std::size_t Outputs, class Result>
KOKKOS_FORCEINLINE_FUNCTION const auto& part_of(const Result& result) {
  if constexpr (Outputs == 1) {
    return result;
  } else if constexpr (!Pair<Result>) {
    return result[K];
  } else if constexpr (K == 0) {
    return result.first;
  } else {
    return result.second;
  }
}

}  // namespace kex::detail
