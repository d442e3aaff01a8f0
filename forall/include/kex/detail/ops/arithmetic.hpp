#pragma once

#include <cmath>

#include <kex/detail/ops/operator.hpp>

namespace kex::detail::op {

/// Integers compute in this type, so that overflow wraps around.
template <std::integral T>
KOKKOS_FORCEINLINE_FUNCTION auto wrapping(T x) {
  return static_cast<std::make_unsigned_t<decltype(+x)>>(x);
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION bool is_negative([[maybe_unused]] T x) {
  if constexpr (std::is_signed_v<T>) {
    return x < 0;
  } else {
    return false;
  }
}

struct Identity : BuiltIn {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T operator()(const T& x) const {
    return x;
  }
};

#define KEX_RING_OPERATOR(Name, symbol)                                           \
  struct Name {                                                                   \
    template <class X, class Y>                                                   \
    KEX_OF auto of(const X& x, const Y& y) -> decltype(x symbol y) {              \
      if constexpr (std::integral<X> && std::integral<Y>) {                       \
        return static_cast<decltype(x symbol y)>(wrapping(x) symbol wrapping(y)); \
      } else {                                                                    \
        return x symbol y;                                                        \
      }                                                                           \
    }                                                                             \
  };
KEX_RING_OPERATOR(Add, +)
KEX_RING_OPERATOR(Subtract, -)
KEX_RING_OPERATOR(Multiply, *)
#undef KEX_RING_OPERATOR

struct Negative {
  template <class T>
  KEX_OF auto of(const T& x) -> decltype(-x) {
    if constexpr (std::integral<T>) {
      return Subtract::of(T(0), x);
    } else {
      return -x;
    }
  }
};

struct Divide {
  template <class X, class Y>
  KEX_OF auto of(const X& x, const Y& y) -> decltype(Floating<X>(x) / y) {
    return Floating<X>(x) / Floating<Y>(y);
  }
};

struct SafeDivide {
  template <Number X, Number Y>
  KEX_OF auto of(const X& x, const Y& y) {
    const auto quotient = Divide::of(x, y);
    return y == Y(0) ? decltype(quotient)(0) : quotient;
  }
};

struct Reciprocal {
  template <Number T>
  KEX_OF auto of(const T& x) {
    return Divide::of(RealOf<T>(1), x);
  }
};

struct Square {
  template <class T>
  KEX_OF auto of(const T& x) -> decltype(Multiply::of(x, x)) {
    return Multiply::of(x, x);
  }
};

struct SquaredDifference {
  template <Number X, Number Y>
  KEX_OF auto of(const X& x, const Y& y) {
    return Square::of(Subtract::of(x, y));
  }
};

struct Abs {
  template <Number T>
  KEX_OF auto of(const T& x) {
    if constexpr (std::integral<T>) {
      return is_negative(x) ? Negative::of(x) : +x;
    } else {
      return Kokkos::abs(x);
    }
  }
};

struct Sign {
  template <Real T>
  KEX_OF T of(T x) {
    const T positive = x > T(0) ? T(1) : x;
    return is_negative(x) ? T(-1) : positive;
  }
};

struct Copysign {
  template <Real T>
  KEX_OF Floating<T> of(T x, T y) {
    return std::copysign(Floating<T>(x), Floating<T>(y));
  }
};

struct RealValue {
  template <Number T>
  KEX_OF RealOf<T> of(const T& x) {
    if constexpr (Complex<T>) {
      return x.real();
    } else {
      return x;
    }
  }
};

struct Imag {
  template <Number T>
  KEX_OF RealOf<T> of([[maybe_unused]] const T& x) {
    if constexpr (Complex<T>) {
      return x.imag();
    } else {
      return T(0);
    }
  }
};

struct Conj {
  template <Number T>
  KEX_OF T of(const T& x) {
    if constexpr (Complex<T>) {
      return Kokkos::conj(x);
    } else {
      return x;
    }
  }
};

}  // namespace kex::detail::op
