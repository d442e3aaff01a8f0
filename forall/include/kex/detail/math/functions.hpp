#pragma once

// The real functions that have vector routines on the host, as X(name, arity). The operators, the
// vector symbols, the tests and the benchmarks all derive from these lists.

// clang-format off

/// C's functions that come from glibc's libmvec.
#define KEX_LIBMVEC_FUNCTIONS(X) \
  X(cbrt, 1) X(pow, 2) X(hypot, 2) X(exp, 1) X(exp2, 1) X(expm1, 1) X(log, 1) X(log2, 1) \
  X(log10, 1) X(log1p, 1) X(sin, 1) X(cos, 1) X(tan, 1) X(asin, 1) X(acos, 1) X(atan, 1) \
  X(atan2, 2) X(sinh, 1) X(cosh, 1) X(asinh, 1) X(acosh, 1) X(atanh, 1) X(erf, 1) X(erfc, 1)

/// C's functions that are one instruction, but that compilers leave scalar under default flags.
#define KEX_INSTRUCTION_FUNCTIONS(X) \
  X(sqrt, 1) X(rint, 1) X(floor, 1) X(ceil, 1) X(trunc, 1) X(fma, 3)

#define KEX_C_FUNCTIONS(X) \
  KEX_LIBMVEC_FUNCTIONS(X) X(tanh, 1) KEX_INSTRUCTION_FUNCTIONS(X) X(fmod, 2)

/// The functions that formulas.hpp builds from C's.
#define KEX_FORMULA_FUNCTIONS(X) \
  X(round, 1) X(rsqrt, 1) X(erfinv, 1) X(sigmoid, 1) X(softplus, 1) X(gelu, 1) X(logaddexp, 2) \
  X(floor_mod, 2) X(floor_divide, 2)

// clang-format on

#define KEX_MATH_FUNCTIONS(X) KEX_C_FUNCTIONS(X) KEX_FORMULA_FUNCTIONS(X)

// KEX_ARGS_2(float) is a parameter list, and KEX_ARGS_2() the matching arguments.
#define KEX_ARGS_1(T) T x
#define KEX_ARGS_2(T) T x, T y
#define KEX_ARGS_3(T) T x, T y, T z

namespace kex::detail {

enum class MathFunction {
#define KEX_ENUMERATOR(name, arity) name,
  KEX_MATH_FUNCTIONS(KEX_ENUMERATOR)
#undef KEX_ENUMERATOR
      count
};

inline constexpr int math_arities[] = {
#define KEX_ARITY(name, arity) arity,
    KEX_MATH_FUNCTIONS(KEX_ARITY)
#undef KEX_ARITY
};

template <MathFunction Function>
inline constexpr int math_arity = math_arities[static_cast<int>(Function)];

}  // namespace kex::detail
