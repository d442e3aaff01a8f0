#pragma once

// Every math function in long double, by other formulas than Kex's where it has its own.

#include <cmath>
#include <numbers>

#include <kex/detail/math/functions.hpp>

namespace kex::test::reference {

using Real = long double;

#define KEX_FROM_LIBM(name, arity) \
  inline Real name(KEX_ARGS_##arity(Real)) { return std::name(KEX_ARGS_##arity()); }
KEX_C_FUNCTIONS(KEX_FROM_LIBM)
KEX_FROM_LIBM(round, 1)
#undef KEX_FROM_LIBM

inline Real rsqrt(Real x) { return 1 / sqrt(x); }
inline Real sigmoid(Real x) { return 1 / (1 + exp(-x)); }
inline Real softplus(Real x) { return x > 1000 ? x : log1p(exp(x)); }
inline Real gelu(Real x) {
  return x < -1000 ? -0.0L : x / 2 * erfc(-x / std::numbers::sqrt2_v<Real>);
}

inline Real logaddexp(Real x, Real y) {
  if (std::isnan(x) || std::isnan(y)) return x + y;
  const Real top = std::fmax(x, y);
  return std::isinf(top) ? top : top + log(exp(x - top) + exp(y - top));
}

inline Real floor_mod(Real x, Real y) {
  const Real rest = fmod(x, y);
  if (rest == 0) return std::copysign(0.0L, y);
  return std::signbit(rest) == std::signbit(y) ? rest : rest + y;
}

inline Real floor_divide(Real x, Real y) {
  if (std::isinf(y) && std::isfinite(x) && x != 0 && std::signbit(x) != std::signbit(y)) return -1;
  return floor(x / y);
}

/// Newton's method, on erfc in the tails where erf has no digits left.
inline Real erfinv(Real x) {
  const Real size = std::fabs(x);
  if (!(size < 1)) return size == 1 ? x * HUGE_VALL : NAN;
  Real y = size < 0.5 ? size : sqrt(-log(1 - size)) * 0.9L;
  Real step = 1;
  while (std::fabs(step) > 1e-11L * y) {
    const Real excess = size < 0.5 ? erf(y) - size : (1 - size) - erfc(y);
    step = std::fmin(excess * exp(y * y) / (2 * std::numbers::inv_sqrtpi_v<Real>), 0.2L);
    y -= step;
  }
  return std::copysign(y, x);
}

}  // namespace kex::test::reference
