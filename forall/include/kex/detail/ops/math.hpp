#pragma once

#include <kex/detail/math/math.hpp>
#include <kex/detail/ops/arithmetic.hpp>

namespace kex::detail::op {

/// What a math function means on integers and complex numbers, where that is not C's answer.
template <MathFunction Function>
struct Extension {};

#define KEX_ON_COMPLEX(name)             \
  template <>                            \
  struct Extension<MathFunction::name> { \
    template <class... T>                \
      requires(Complex<T> || ...)        \
    KEX_OF auto of(const T&... x) {      \
      return Kokkos::name(x...);         \
    }                                    \
  };
// clang-format off
#define KEX_COMPLEX_FUNCTIONS(X) \
  X(sqrt) X(pow) X(exp) X(log) X(log10) X(sin) X(cos) X(tan) X(asin) X(acos) X(atan) X(sinh) \
  X(cosh) X(tanh) X(asinh) X(acosh) X(atanh)
// clang-format on
KEX_COMPLEX_FUNCTIONS(KEX_ON_COMPLEX)
#undef KEX_ON_COMPLEX

struct AlreadyWhole {
  template <std::integral T>
  KEX_OF T of(T x) {
    return x;
  }
};
template <>
struct Extension<MathFunction::round> : AlreadyWhole {};
template <>
struct Extension<MathFunction::rint> : AlreadyWhole {};
template <>
struct Extension<MathFunction::floor> : AlreadyWhole {};
template <>
struct Extension<MathFunction::ceil> : AlreadyWhole {};
template <>
struct Extension<MathFunction::trunc> : AlreadyWhole {};

template <>
struct Extension<MathFunction::fma> {
  template <Number X, Number Y, Number Z>
    requires(!std::floating_point<Common<X, Y, Z>>)
  KEX_OF auto of(const X& x, const Y& y, const Z& z) {
    return Add::of(Multiply::of(x, y), z);
  }
};

/// Integer division rounded towards zero, made safe for the two divisors that can trap.
template <std::integral T>
struct Division {
  KOKKOS_FORCEINLINE_FUNCTION Division(T x, T y) {
    if (is_negative(y) && y == T(-1)) {
      quotient = static_cast<T>(Negative::of(x));
    } else if (y != T(0)) {
      quotient = x / y;
      rest = x % y;
    }
    rounded_up = rest != T(0) && is_negative(rest) != is_negative(y);
  }
  T quotient = 0;
  T rest = 0;
  bool rounded_up;
};

template <>
struct Extension<MathFunction::fmod> {
  template <std::integral T>
  KEX_OF T of(T x, T y) {
    return Division<T>(x, y).rest;
  }
};

template <>
struct Extension<MathFunction::floor_mod> {
  template <std::integral T>
  KEX_OF T of(T x, T y) {
    const Division<T> division(x, y);
    return division.rounded_up ? T(division.rest + y) : division.rest;
  }
};

template <>
struct Extension<MathFunction::floor_divide> {
  template <std::integral T>
  KEX_OF T of(T x, T y) {
    const Division<T> division(x, y);
    return T(division.quotient - division.rounded_up);
  }
};

template <MathFunction Function, class... T>
concept Extends = requires(T... x) { Extension<Function>::of(x...); };

template <MathFunction Function>
struct MathDefinition {
  template <Number... T>
    requires(sizeof...(T) == math_arity<Function> && (Extends<Function, T...> || (Real<T> && ...)))
  KEX_OF auto of(const T&... x) {
    if constexpr (Extends<Function, T...>) {
      return Extension<Function>::of(x...);
    } else {
      return Math<Function>::of(static_cast<Floating<T>>(x)...);
    }
  }
};

}  // namespace kex::detail::op
