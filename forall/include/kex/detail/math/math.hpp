#pragma once

#include <Kokkos_Macros.hpp>
#include <cmath>
#include <concepts>
#include <cstdint>

#include <kex/detail/math/formulas.hpp>
#include <kex/detail/math/functions.hpp>

#ifdef KEX_VECTOR_MATH
// GCC vectorises a loop that calls these, by calling their vector forms (src/math/vector.cpp).
// Every form gives the same bits. Clang knows no such attribute.
#ifdef __clang__
#define KEX_VECTORISABLE __attribute__((const))
#else
#define KEX_VECTORISABLE __attribute__((simd, const))
#endif
#define KEX_DECLARE(name, arity)                                                          \
  extern "C" KEX_VECTORISABLE float kex_##name##_float(KEX_ARGS_##arity(float)) noexcept; \
  extern "C" KEX_VECTORISABLE double kex_##name##_double(KEX_ARGS_##arity(double)) noexcept;
KEX_MATH_FUNCTIONS(KEX_DECLARE)
#undef KEX_DECLARE
#undef KEX_VECTORISABLE
#endif

namespace kex::detail {

/// The platform's own C functions, in the form that Formulas takes.
template <std::floating_point T>
struct PlatformMath {
#define KEX_FORWARD(name, arity)                                   \
  KOKKOS_FORCEINLINE_FUNCTION static T name(KEX_ARGS_##arity(T)) { \
    return std::name(KEX_ARGS_##arity());                          \
  }
  KEX_C_FUNCTIONS(KEX_FORWARD)
  KEX_FORWARD(fabs, 1)
  KEX_FORWARD(copysign, 2)
#undef KEX_FORWARD
  KOKKOS_FORCEINLINE_FUNCTION static T multiply_add(T x, T y, T z) { return x * y + z; }
  KOKKOS_FORCEINLINE_FUNCTION static bool any(bool condition) { return condition; }
};

/// `Math<function>::of(x...)` computes it on float or double, on the host or the device.
template <MathFunction Function>
struct Math;

#ifdef KEX_VECTOR_MATH
// fma stays inline: it sets no errno, so compilers make it one instruction.
#define KEX_ON_HOST(name, ...)                                                      \
  KOKKOS_IF_ON_HOST((if constexpr (MathFunction::name != MathFunction::fma) {       \
    if constexpr (std::same_as<T, float>) return kex_##name##_float(__VA_ARGS__);   \
    if constexpr (std::same_as<T, double>) return kex_##name##_double(__VA_ARGS__); \
  }))
#else
#define KEX_ON_HOST(name, ...)
#endif
#define KEX_DEFINE(name, arity, ...)                               \
  template <>                                                      \
  struct Math<MathFunction::name> {                                \
    template <std::floating_point T>                               \
    KOKKOS_FORCEINLINE_FUNCTION static T of(KEX_ARGS_##arity(T)) { \
      KEX_ON_HOST(name, KEX_ARGS_##arity())                        \
      return __VA_ARGS__::name(KEX_ARGS_##arity());                \
    }                                                              \
  };
#define KEX_FROM_PLATFORM(name, arity) KEX_DEFINE(name, arity, PlatformMath<T>)
#define KEX_FROM_FORMULA(name, arity) KEX_DEFINE(name, arity, Formulas<T, T, PlatformMath<T>>)
KEX_C_FUNCTIONS(KEX_FROM_PLATFORM)
KEX_FORMULA_FUNCTIONS(KEX_FROM_FORMULA)
#undef KEX_FROM_FORMULA
#undef KEX_FROM_PLATFORM
#undef KEX_DEFINE
#undef KEX_ON_HOST

#ifdef KEX_VECTOR_MATH
/// `out[i] = function(in[0][i], ...)` for i below n, with the same bits as Math gives.
void math_array(MathFunction function, float* out, const float* const* in, std::int64_t n);
void math_array(MathFunction function, double* out, const double* const* in, std::int64_t n);
#endif

}  // namespace kex::detail
