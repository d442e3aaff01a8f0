#pragma once

// Order, tests and logic. Conditions are joined with | and &, since a branch between two
// comparisons that may raise a floating-point flag keeps compilers from vectorising.

#include <cmath>

#include <kex/detail/ops/arithmetic.hpp>

namespace kex::detail::op {

KOKKOS_FORCEINLINE_FUNCTION bool either(bool x, bool y) { return x | y; }

struct IsNan {
  template <Number T>
  KEX_OF bool of(const T& x) {
    return x != x;  // NOLINT(misc-redundant-expression)
  }
};

struct IsInf {
  template <Number T>
  KEX_OF bool of([[maybe_unused]] const T& x) {
    if constexpr (Complex<T>) {
      return either(of(x.real()), of(x.imag()));
    } else if constexpr (std::integral<T>) {
      return false;
    } else {
      return Kokkos::abs(x) == T(HUGE_VALF);
    }
  }
};

struct IsFinite {
  template <Number T>
  KEX_OF bool of(const T& x) {
    return !either(IsNan::of(x), IsInf::of(x));
  }
};

struct Signbit {
  template <Real T>
  KEX_OF bool of(T x) {
    return Copysign::of(T(1), x) < 0;
  }
};

/// The lesser or the greater of two numbers. A NaN is passed on, or else ignored.
template <bool Lesser, bool PassNan>
struct Extreme {
  template <Real T>
  KEX_OF T of(T x, T y) {
    return either(Lesser ? x < y : y < x, IsNan::of(PassNan ? x : y)) ? x : y;
  }
};
using Fmin = Extreme<true, false>;
using Fmax = Extreme<false, false>;
using Minimum = Extreme<true, true>;
using Maximum = Extreme<false, true>;

struct Clip {
  template <Real T>
  KEX_OF T of(T x, T low, T high) {
    return Minimum::of(Maximum::of(x, low), high);
  }
};

/// Numbers are true unless zero, as in C.
template <Number T>
KOKKOS_FORCEINLINE_FUNCTION bool truth(const T& x) {
  return promote<T>(x) != RealOf<T>(0);
}

struct Select : BuiltIn {
  template <Number Condition, class X, class Y>
  KOKKOS_FORCEINLINE_FUNCTION Common<X, Y> operator()(const Condition& condition, const X& x,
                                                      const Y& y) const {
    const auto if_true = convert<Common<X, Y>>(x);
    const auto if_false = convert<Common<X, Y>>(y);
    return truth(condition) ? if_true : if_false;
  }
};

// A negative integer is below every unsigned one, whatever C's conversions make of it.
#define KEX_COMPARISON(Name, symbol)                                            \
  struct Name : BuiltIn {                                                       \
    template <class X, class Y>                                                 \
      requires requires(X x, Y y) { promote<X, Y>(x) symbol promote<X, Y>(y); } \
    KOKKOS_FORCEINLINE_FUNCTION bool operator()(const X& x, const Y& y) const { \
      if constexpr (std::integral<X> && std::integral<Y> &&                     \
                    std::is_signed_v<X> != std::is_signed_v<Y>) {               \
        if (either(is_negative(x), is_negative(y))) {                           \
          return int{is_negative(y)} symbol int{is_negative(x)};                \
        }                                                                       \
      }                                                                         \
      return promote<X, Y>(x) symbol promote<X, Y>(y);                          \
    }                                                                           \
  };
KEX_COMPARISON(Equal, ==)
KEX_COMPARISON(NotEqual, !=)
KEX_COMPARISON(Less, <)
KEX_COMPARISON(LessEqual, <=)
KEX_COMPARISON(Greater, >)
KEX_COMPARISON(GreaterEqual, >=)
#undef KEX_COMPARISON

#define KEX_CONNECTIVE(Name, symbol)                \
  struct Bitwise##Name {                            \
    template <std::integral T>                      \
    KEX_OF T of(T x, T y) {                         \
      return static_cast<T>(x symbol y);            \
    }                                               \
  };                                                \
  struct Logical##Name {                            \
    template <Number X, Number Y>                   \
    KEX_OF bool of(const X& x, const Y& y) {        \
      return Bitwise##Name::of(truth(x), truth(y)); \
    }                                               \
  };
KEX_CONNECTIVE(And, &)
KEX_CONNECTIVE(Or, |)
KEX_CONNECTIVE(Xor, ^)
#undef KEX_CONNECTIVE

struct LogicalNot {
  template <Number T>
  KEX_OF bool of(const T& x) {
    return !truth(x);
  }
};

struct BitwiseNot {
  template <std::integral T>
  KEX_OF T of(T x) {
    return BitwiseXor::of(x, static_cast<T>(-1));
  }
};

}  // namespace kex::detail::op
