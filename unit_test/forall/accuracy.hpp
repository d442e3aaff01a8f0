#pragma once

#include <Kokkos_Core.hpp>
#include <array>
#include <cmath>
#include <limits>
#include <string_view>
#include <vector>

#include <kex/ops.hpp>

#include "reference.hpp"

namespace kex::test {

using detail::MathFunction;
using Arguments = std::array<long double, 3>;

struct MathCase {
  const char* name;
  MathFunction function;
  int arity;
  long double (*reference)(const Arguments&);
};

inline const std::vector<MathCase>& math_cases() {
#define KEX_CASE(name, arity)                                         \
  {#name, MathFunction::name, arity, [](const Arguments& arguments) { \
     [[maybe_unused]] const auto [x, y, z] = arguments;               \
     return reference::name(KEX_ARGS_##arity());                      \
   }},
  static const std::vector<MathCase> cases = {KEX_MATH_FUNCTIONS(KEX_CASE)};
#undef KEX_CASE
  return cases;
}

/// A user's functor that calls whichever math function it is told to, so that one kernel serves.
struct AnyFunction {
  MathFunction function;

  template <class T>
  KOKKOS_FUNCTION auto operator()(T x, T y, T z) const {
    switch (function) {
#define KEX_CASE(name, arity) \
  case MathFunction::name:    \
    return ops::name(KEX_ARGS_##arity());
      KEX_MATH_FUNCTIONS(KEX_CASE)
#undef KEX_CASE
      case MathFunction::count:
        break;
    }
    return ops::exp(x);
  }
};

/// A floating format, as std::numeric_limits describes one.
struct Format {
  int digits;
  int min_exponent;
  int max_exponent;

  long double ulp(long double value) const {
    const int exponent = value == 0 ? min_exponent : std::ilogb(value) + 1;
    return std::ldexp(1.0L, std::max(exponent, min_exponent) - digits);
  }

  /// The error in units in the last place of the exact value, or of `least` if that is larger.
  /// A wrong NaN, infinity or sign of zero counts as infinite.
  long double error(long double value, long double exact, long double least = 0) const {
    if (std::isnan(exact) || std::isnan(value))
      return std::isnan(exact) == std::isnan(value) ? 0 : HUGE_VALL;
    if (std::isinf(exact)) return value == exact ? 0 : HUGE_VALL;
    if (exact == 0 && value == 0) return std::signbit(exact) == std::signbit(value) ? 0 : HUGE_VALL;
    const long double overflow = std::ldexp(1.0L, max_exponent);
    const auto clamp = [&](long double v) { return std::clamp(v, -overflow, overflow); };
    return std::fabs(clamp(value) - clamp(exact)) / ulp(std::max(std::fabs(clamp(exact)), least));
  }
};

/// The error as docs/operators.md measures it, which for two composites depends on the arguments.
inline long double error_of(const MathCase& math, const Format& format, const Arguments& arguments,
                            long double value) {
  const long double exact = math.reference(arguments);
  const long double x = arguments[0];
  if (math.function == MathFunction::logaddexp) return format.error(value, exact, 1);
  if (math.function == MathFunction::gelu && x < 0 && std::isfinite(x)) {
    return format.error(value, exact) / (1 + x * x / 2);
  }
  return format.error(value, exact);
}

}  // namespace kex::test
