#pragma once

// Kinds of number, the type in which a mix of them is computed, and conversion to an output.

#include <Kokkos_Core.hpp>
#include <concepts>
#include <cstdint>
#include <type_traits>

namespace kex::detail {

/// In a host-only build Kokkos's half types are float, and so not Half.
template <class T>
concept Half = !std::same_as<T, float> && (std::same_as<T, Kokkos::Experimental::half_t> ||
                                           std::same_as<T, Kokkos::Experimental::bhalf_t>);

template <class T>
struct RealPart {
  using type = std::conditional_t<Half<T>, float, T>;
};
template <class T>
struct RealPart<Kokkos::complex<T>> {
  using type = T;
};
/// The real type that T computes in.
template <class T>
using RealOf = typename RealPart<T>::type;

template <class T>
concept Complex = !Half<T> && !std::same_as<T, RealOf<T>>;

template <class T>
concept Real = std::is_arithmetic_v<T> || Half<T>;

template <class T>
concept Number = Real<T> || Complex<T>;

template <class T>
concept Inexact = Number<T> && !std::integral<T>;

/// T with the precision of the real type R: complex stays complex.
template <class T, class R>
struct Precision {
  using type = R;
};
template <class T, class R>
struct Precision<Kokkos::complex<T>, R> {
  using type = Kokkos::complex<R>;
};

template <class... T>
struct CommonType : std::common_type<T...> {};
template <Number... T>
struct CommonType<T...> {
  using Part = std::common_type_t<RealOf<T>...>;
  using type = std::conditional_t<(Complex<T> || ...), std::type_identity<Kokkos::complex<Part>>,
                                  std::type_identity<Part>>::type;
};
/// The type that holds a result computed from all of T.
template <class... T>
using Common = typename CommonType<T...>::type;

/// Rounds to float so that rounding on to a half type gives what one rounding would: an inexact
/// result gets an odd last bit.
KOKKOS_INLINE_FUNCTION float round_to_odd(double value) {
  const auto nearest = static_cast<float>(value);
  auto bits = Kokkos::bit_cast<std::uint32_t>(nearest);
  if (Kokkos::fabs(static_cast<double>(nearest)) > Kokkos::fabs(value)) --bits;
  if (static_cast<double>(nearest) != value) bits |= 1U;
  return Kokkos::bit_cast<float>(bits);
}

template <class From, class To>
concept ConvertsTo = (Number<From> && Number<To>) || std::is_constructible_v<To, const From&>;

template <class To, class From>
KOKKOS_FORCEINLINE_FUNCTION To convert(const From& value) {
  if constexpr (std::same_as<To, From>) {
    return value;
  } else if constexpr (Half<From> && Number<To>) {
    return convert<To>(static_cast<float>(value));
  } else if constexpr (Half<To> && Real<From> && !std::same_as<From, float>) {
    return To(round_to_odd(static_cast<double>(value)));
  } else if constexpr (Complex<To> && Real<From>) {
    return To(static_cast<RealOf<To>>(value));
  } else {
    return static_cast<To>(value);
  }
}

/// `value`, one of a call's arguments All, in their common precision.
template <class... All, class T>
KOKKOS_FORCEINLINE_FUNCTION auto promote(const T& value) {
  if constexpr ((Number<All> && ...)) {
    return convert<typename Precision<T, RealOf<Common<All...>>>::type>(value);
  } else {
    return value;
  }
}

}  // namespace kex::detail
