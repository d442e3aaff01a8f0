#pragma once

// The vectors of the instruction set that KEX_ISA_* selects, and C's functions on them. Everything
// has internal linkage and calls no shared inline function: the linker could otherwise pick a copy
// with instructions that the processor lacks.

#include <immintrin.h>

#include <cstdint>

#include <kex/detail/math/functions.hpp>

// KEX_ABI and KEX_LANES_* spell symbols in x86-64's vector function ABI.
#if defined(KEX_ISA_avx512)
#define KEX_ISA avx512
#define KEX_ABI "e"
#define KEX_LANES_float 16
#define KEX_LANES_double 8
#elif defined(KEX_ISA_avx2) || defined(KEX_ISA_avx)
#ifdef KEX_ISA_avx2
#define KEX_ISA avx2
#define KEX_ABI "d"
#else
#define KEX_ISA avx
#define KEX_ABI "c"
#endif
#define KEX_LANES_float 8
#define KEX_LANES_double 4
#else
#define KEX_ISA baseline
#define KEX_ABI "b"
#define KEX_LANES_float 4
#define KEX_LANES_double 2
#endif

#define KEX_TEXT_OF(text) #text
#define KEX_TEXT(text) KEX_TEXT_OF(text)
#define KEX_VECTORS_1 "v"
#define KEX_VECTORS_2 "vv"
#define KEX_VECTORS_3 "vvv"
/// `masked` is "M" or "N".
#define KEX_SYMBOL(masked, T, arity, scalar_name) \
  __asm__("_ZGV" KEX_ABI masked KEX_TEXT(KEX_LANES_##T) KEX_VECTORS_##arity "_" scalar_name)

namespace kex::detail {

using vector_of_float = float __attribute__((vector_size(KEX_LANES_float * sizeof(float))));
using vector_of_double = double __attribute__((vector_size(KEX_LANES_double * sizeof(double))));

namespace libmvec {
#define KEX_IMPORT(name, arity)                           \
  vector_of_float name(KEX_ARGS_##arity(vector_of_float)) \
      KEX_SYMBOL("N", float, arity, #name "f");           \
  vector_of_double name(KEX_ARGS_##arity(vector_of_double)) KEX_SYMBOL("N", double, arity, #name);
KEX_LIBMVEC_FUNCTIONS(KEX_IMPORT)
}  // namespace libmvec

namespace {

/// V is the vector of T. It is what Formulas needs, and how partial vectors move.
template <class T, class V>
struct VectorMath {
  static constexpr int lanes = sizeof(V) / sizeof(T);
  static constexpr bool single = sizeof(T) == sizeof(float);

#define KEX_FROM_LIBMVEC(name, arity) \
  static V name(KEX_ARGS_##arity(V)) { return libmvec::name(KEX_ARGS_##arity()); }
  KEX_LIBMVEC_FUNCTIONS(KEX_FROM_LIBMVEC)

  // This file's flags let the compiler make each of these loops one instruction.
#define KEX_BY_LANE_AS(own_name, name, arity)    \
  static V own_name(KEX_ARGS_##arity(V)) {       \
    return by_lane(                              \
        [](auto... lane) -> T {                  \
          if constexpr (single) {                \
            return __builtin_##name##f(lane...); \
          } else {                               \
            return __builtin_##name(lane...);    \
          }                                      \
        },                                       \
        KEX_ARGS_##arity());                     \
  }
#define KEX_BY_LANE(name, arity) KEX_BY_LANE_AS(name, name, arity)
  KEX_INSTRUCTION_FUNCTIONS(KEX_BY_LANE)
  KEX_BY_LANE(fabs, 1)
  KEX_BY_LANE(copysign, 2)
  KEX_BY_LANE_AS(libm_fmod, fmod, 2)

  /// While the quotient is a small integer, one fused step gives the remainder exactly.
  static V fmod(V x, V y) {
    const V size = fabs(x);
    const V step = fabs(y);
    const V quotient = trunc(size / step);
    const V rest = fma(-quotient, step, size);
    constexpr T exact_limit = single ? 0x1p23 : 0x1p52;
    if (any(~((quotient < exact_limit) & (fabs(rest) < step)))) return libm_fmod(x, y);
    return copysign(rest < T(0) ? rest + step : rest, x);
  }

  static V multiply_add(V x, V y, V z) {
#ifdef __FMA__
    return fma(x, y, z);
#else
    return x * y + z;
#endif
  }

  template <class Comparison>
  static bool any(Comparison holds) {
#if defined(KEX_ISA_avx512)
    return _mm512_test_epi32_mask((__m512i)holds, (__m512i)holds) != 0;
#elif defined(KEX_ISA_avx2) || defined(KEX_ISA_avx)
    return _mm256_movemask_ps((__m256)holds) != 0;
#else
    return _mm_movemask_ps((__m128)holds) != 0;
#endif
  }

  static V load(const T* from) {
    V vector;
    __builtin_memcpy(&vector, from, sizeof(V));
    return vector;
  }

  static void store(T* to, V vector) { __builtin_memcpy(to, &vector, sizeof(V)); }

#ifdef KEX_ISA_avx512
  using Mask = unsigned;

  static V blend(Mask mask, V chosen, V other) {
    if constexpr (single) {
      return _mm512_mask_blend_ps(mask, other, chosen);
    } else {
      return _mm512_mask_blend_pd(mask, other, chosen);
    }
  }

  static V load_first(const T* from, int n, V other) {
    return (V)_mm512_mask_loadu_ps((__m512)other, first_words(n), from);
  }

  static void store_first(T* to, int n, V vector) {
    _mm512_mask_storeu_ps(to, first_words(n), (__m512)vector);
  }

  static __mmask16 first_words(int n) { return (1U << (n * 16 / lanes)) - 1; }
#else
  using Mask = V;

  static V blend(Mask mask, V chosen, V other) {
    using Bits = decltype(chosen < other);
    return (Bits)mask != 0 ? chosen : other;
  }

  static V load_first(const T* from, int n, V other) {
    for (int lane = 0; lane < lanes; ++lane) {
      if (lane < n) other[lane] = from[lane];
    }
    return other;
  }

  static void store_first(T* to, int n, V vector) {
    for (int lane = 0; lane < lanes; ++lane) {
      if (lane < n) to[lane] = vector[lane];
    }
  }
#endif

 private:
  template <class Function, class... Vector>
  static V by_lane(Function function, Vector... x) {
    V result;
    for (int lane = 0; lane < lanes; ++lane) result[lane] = function(x[lane]...);
    return result;
  }
};

}  // namespace
}  // namespace kex::detail
