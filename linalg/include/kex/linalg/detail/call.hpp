#pragma once

// From a call's typed arguments to a Call, and what can be refused about them at compile time.

#include <kex/entrywise.hpp>
#include <kex/linalg/detail/core.hpp>
#include <kex/managed.hpp>

namespace kex::linalg {

/// The element types of kex::linalg.
template <class T>
concept Floating = std::same_as<T, float> || std::same_as<T, double>;

/// A View or a managed array of float or double, with one of these ranks.
template <class A, int... Rank>
concept FloatingArray =
    Array<A> && Floating<detail::ElementOf<A>> && ((detail::ArrayTraits<A>::rank == Rank) || ...);

namespace detail {

template <class Exec>
constexpr SpaceKind kind_of() {
  if constexpr (std::same_as<Exec, Kokkos::DefaultHostExecutionSpace>) {
    return SpaceKind::default_host;
  } else if constexpr (std::same_as<Exec, Kokkos::DefaultExecutionSpace>) {
    return SpaceKind::default_device;
  } else {
    static_assert(is_synchronous<Exec>,  // only Serial is left
                  "kex::linalg: `where` must be of the default host or device space, or Serial");
    return SpaceKind::serial;
  }
}

template <class First, class... Other>
void require_one_type() {
  static_assert((std::same_as<ElementOf<First>, ElementOf<Other>> && ...),
                "kex::linalg: a call's arrays must have one element type; convert with "
                "kex::entrywise");
}

template <class Out>
void require_writable() {
  static_assert(!std::is_const_v<typename ArrayTraits<Out>::value_type>,
                "kex::linalg: the output's entries are const");
}

/// Returns `body(call)`. `roles` has a letter for each array.
template <LaunchSpace W, class Body, Array... A>
std::invoke_result_t<const Body&, const Call&> with_call(const char* name, const char* roles,
                                                         const W& where, const Body& body,
                                                         const A&... arrays) {
  std::array<Operand, sizeof...(A)> operands;
  Operand* next = operands.data();
  (describe(next, arrays), ...);
  using Result = std::invoke_result_t<const Body&, const Call&>;
  return with_place(name, where, [&]<class Exec>(const Place<Exec>& place) -> Result {
    static_assert(reaches<Exec, A...> || !Where<W>,
                  "kex::linalg: `where` cannot reach an operand's memory; pass a space that can, "
                  "such as kex::host for host Views, or use a kex::ManagedArray");
    if constexpr (reaches<Exec, A...>) {
      const Queue queue(place);
      return body(Call{name, roles, operands, kind_of<Exec>(), &place.exec, queue, queue});
    } else {
      refuse_unreachable<AnySpace, Exec, A...>(name, operands);
    }
  });
}

/// Checks and forwards a solve.
template <class W, class X, class B>
Status call_solve(const char* name, Status (*solve)(const Call&, const Factors*),
                  const FactorsPtr& factors, const W& where, const X& x, const B& b) {
  static_assert(std::same_as<ElementOf<X>, double> && std::same_as<ElementOf<B>, double>,
                "kex::linalg: solve takes arrays of double");
  static_assert(ArrayTraits<X>::rank == ArrayTraits<B>::rank,
                "kex::linalg: solve takes two vectors, or two matrices");
  require_writable<X>();
  return with_call(
      name, "bx", where, [&](const Call& call) { return solve(call, factors.get()); }, b, x);
}

/// As in the BLAS, a factor of 0 also clears a NaN.
template <class T>
struct Scale {
  T factor;
  KOKKOS_FUNCTION T operator()(T x) const { return factor * (factor == 0 ? T{0} : x); }
};

template <class T>
struct Combination {
  T alpha, beta;
  KOKKOS_FUNCTION T operator()(T x, T y) const { return alpha * x + beta * y; }
};

}  // namespace detail
}  // namespace kex::linalg
