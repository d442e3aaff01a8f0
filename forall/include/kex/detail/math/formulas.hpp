#pragma once

#include <limits>

// The host's vector routines use this file too, and are compiled without Kokkos.
#ifdef KOKKOS_FORCEINLINE_FUNCTION
#define KEX_FORMULA KOKKOS_FORCEINLINE_FUNCTION static
#else
#define KEX_FORMULA static
#endif

namespace kex::detail {

/// Functions built from C's, written once for a number and for a vector of numbers. V is T or a
/// vector of T. C has the C functions on V, and `any` to test a comparison's lanes.
template <class T, class V, class C>
struct Formulas {
  KEX_FORMULA V round(V x) {
    // The number just below one half, since adding one half would carry that number up to 1.
    return C::trunc(x + C::copysign(all(T(0.5) - epsilon / 4), x));
  }

  KEX_FORMULA V rsqrt(V x) { return T(1) / C::sqrt(x); }

  KEX_FORMULA V sigmoid(V x) {
    const V small = decay(x);
    return (x < T(0) ? small : all(1)) / (T(1) + small);
  }

  KEX_FORMULA V softplus(V x) { return (x > T(0) ? x : all(0)) + C::log1p(decay(x)); }

  KEX_FORMULA V gelu(V x) {
    const V finite = x < T(-64) ? all(-64) : x;  // keeps -inf from being multiplied by 0
    return T(0.5) * finite * C::erfc(finite * T(-0.70710678118654752));
  }

  KEX_FORMULA V logaddexp(V x, V y) {
    const V gap = x == y ? all(0) : x - y;  // equal infinities have no difference
    return (x > y ? x : y) + C::log1p(decay(gap));
  }

  KEX_FORMULA V floor_mod(V x, V y) {
    const V rest = C::fmod(x, y);
    return rest == T(0) ? C::copysign(all(0), y) : (opposed(rest, y) ? rest + y : rest);
  }

  KEX_FORMULA V floor_divide(V x, V y) {
    const V rest = C::fmod(x, y);
    const V whole = C::rint((x - rest) / y) - (opposed(rest, y) ? all(1) : all(0));
    const V quotient = x / y;
    return C::fabs(quotient) < infinity ? C::copysign(whole, quotient) : quotient;
  }

  /// erfinv(x) / x is smooth in w = -log(1 - x^2), and in the tails nearly linear in sqrt(w)
  /// (M. Giles, "Approximating the erfinv function"). Each polynomial interpolates it at the
  /// Chebyshev nodes of its interval, with the least degree that errs by under a fifth of an ULP.
  KEX_FORMULA V erfinv(V x) {
    constexpr bool single = sizeof(T) == sizeof(float);
    constexpr T tail_start = single ? 5 : 6.25;
    const V w = -C::log((T(1) - x) * (T(1) + x));
    V ratio = erfinv_centre(w - tail_start / 2);
    if (C::any(w >= tail_start)) {
      ratio = w >= tail_start ? erfinv_tail(C::sqrt(w)) : ratio;
      ratio = w == infinity ? w : ratio;
    }
    return x * ratio;
  }

 protected:
  static constexpr T epsilon = std::numeric_limits<T>::epsilon();
  static constexpr T infinity = std::numeric_limits<T>::infinity();

  KEX_FORMULA V all(T value) { return value - V{}; }

  /// exp(-|x|), which cannot overflow.
  KEX_FORMULA V decay(V x) { return C::exp(-C::fabs(x)); }

  /// Whether `x` is not zero and has the other sign than `y`.
  KEX_FORMULA auto opposed(V x, V y) { return (y < T(0) ? -x : x) < T(0); }

  template <class... Lower>
  KEX_FORMULA V horner(V x, double highest, Lower... lower) {
    V sum = all(T(highest));
    ((sum = C::multiply_add(sum, x, all(T(lower)))), ...);
    return sum;
  }

  KEX_FORMULA V erfinv_centre(V t) {
    if constexpr (sizeof(T) == sizeof(float)) {
      return horner(t, 4.67193251e-10, -8.7390107e-9, 1.59843061e-8, 4.65417411e-7, -3.42341427e-6,
                    -4.95969179e-6, 2.18257724e-4, -1.2527485e-3, -4.17732004e-3, 2.46640289e-1,
                    1.50140935);
    } else {
      return horner(t, -3.5932028927020695e-22, 3.1940155481362711e-21, 1.9992599888615349e-20,
                    -3.4734793888538035e-19, 6.0750507020724139e-19, 1.5510787009902525e-17,
                    -1.2215637192404172e-16, -3.9401881223043201e-17, 6.5213335115022385e-15,
                    -4.0020031087558495e-14, -8.0719259389900407e-14, 2.6305268312595183e-12,
                    -1.2978805369932566e-11, -5.4143032839195044e-11, 1.051223377050429e-9,
                    -4.1126604371632182e-9, -2.9070391275641319e-8, 4.2347881682224596e-7,
                    -1.3654691758785657e-6, -1.3882523393957482e-5, 1.8673420801981187e-4,
                    -7.4070253415464312e-4, -6.0336708714268511e-3, 2.4015818242558834e-1,
                    1.6536545626831027);
    }
  }

  /// The intervals end at 4 for float, and at 4 and 6.01 for double.
  KEX_FORMULA V erfinv_tail(V root) {
    if constexpr (sizeof(T) == sizeof(float)) {
      return horner(root - T(3), 1.29241755e-4, -3.19926673e-4, -7.60479017e-5, 1.49722251e-3,
                    -3.58781577e-3, 5.68267852e-3, -7.63913903e-3, 9.44574382e-3, 1.00167507,
                    2.83297679);
    } else {
      const V inner = horner(root - 3.25, -1.5102695423335064e-8, 6.969241977629694e-10,
                             1.3104351499972014e-7, -2.7134511054394561e-7, -2.7004219280868946e-8,
                             1.4987130784186126e-6, -3.986084395214756e-6, 2.9257291901789825e-6,
                             1.2465167157087252e-5, -4.7318984120112455e-5, 6.8287086547533767e-5,
                             2.4031257015092524e-5, -3.5503780975963811e-4, 9.5328936374356372e-4,
                             -1.6882755357337072e-3, 2.4914420969817609e-3, -3.7512085082155611e-3,
                             5.3709145535716796e-3, 1.0052589676941653, 3.0838856104922206);
      if (!C::any(root >= 4.0)) return inner;
      const V outer = horner(root - 5.0, -1.968931701962243e-11, 4.2883063927487054e-11,
                             6.6461447343258463e-11, -4.3752073162016193e-10, 1.3217356090705064e-9,
                             -3.471592786518304e-9, 7.8157010288422219e-9, -1.525464535688987e-8,
                             2.9021987809100163e-8, -6.7556504114300564e-8, 2.2905167804867149e-7,
                             -9.9302927406069e-7, 4.5260527437909504e-6, -1.9681770719043677e-5,
                             7.5995278076047762e-5, -2.1503011982656273e-4, -1.3871931837939019e-4,
                             1.0103004648645453, 4.8499064014085843);
      return root >= 4.0 ? outer : inner;
    }
  }
};

}  // namespace kex::detail

#undef KEX_FORMULA
