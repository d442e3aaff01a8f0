// One instruction set's routines for every math function, and the vector symbols that GCC calls
// from loops that it has vectorised. It is compiled once for each set.

#include "vector.hpp"

#include <numbers>

#include <kex/detail/math/formulas.hpp>

#include "narrow_calls.hpp"
#include "routines.hpp"

namespace kex::detail {
namespace {

template <class T, class V, MathFunction Function, auto Compute>
struct Forms {
  using C = VectorMath<T, V>;
  static constexpr int arity = math_arity<Function>;

  /// Fills unused lanes: an argument that takes no slow path and raises no error flag.
  static V harmless() { return T(Function == MathFunction::acosh ? 1.5 : 0.5) - V{}; }

  /// Computes on the vectors `argument(0)`, `argument(1)`, ...
  template <class Argument>
  static V compute(Argument argument) {
    if constexpr (arity == 1) {
      return Compute(argument(0));
    } else if constexpr (arity == 2) {
      return Compute(argument(0), argument(1));
    } else {
      return Compute(argument(0), argument(1), argument(2));
    }
  }

  static T scalar(T x, T y, T z) {
    const T values[] = {x, y, z};
    return compute([&](int k) {
      V vector = harmless();
      vector[0] = values[k];
      return vector;
    })[0];
  }

  static void array(T* out, const T* const* in, std::int64_t n) {
    const T* from[arity];
    for (int k = 0; k < arity; ++k) from[k] = in[k];
    std::int64_t i = 0;
    for (; i + C::lanes <= n; i += C::lanes) {
      C::store(out + i, compute([&](int k) { return C::load(from[k] + i); }));
    }
    if (const int rest = static_cast<int>(n - i); rest > 0) {
      C::store_first(out + i, rest,
                     compute([&](int k) { return C::load_first(from[k] + i, rest, harmless()); }));
    }
  }

  template <class... Vector>
  static V vector(Vector... x) {
    return host_isa == Isa::KEX_ISA ? Compute(x...) : forward(x...);
  }

  template <class... Vector>
  static V masked(typename C::Mask mask, Vector... x) {
    return vector(C::blend(mask, x, harmless())...);
  }

  template <class... Vector>
  [[gnu::noinline]] static V forward(Vector... x) {
    made_narrow_math_call = true;
    const Routines& routines = *routines_by_isa[static_cast<int>(host_isa)];
    const T* const in[] = {reinterpret_cast<const T*>(&x)...};
    T out[C::lanes];
    if constexpr (C::single) {
      routines.on_float[static_cast<int>(Function)].array(out, in, C::lanes);
    } else {
      routines.on_double[static_cast<int>(Function)].array(out, in, C::lanes);
    }
    return C::load(out);
  }
};

template <class T, class V>
struct Functions : VectorMath<T, V>, Formulas<T, V, VectorMath<T, V>> {
  using C = VectorMath<T, V>;

  /// t / (t + 2) for t = expm1(2|x|) = 2^k (expm1(r) + 1) - 1. It needs no table, which makes it
  /// faster than libmvec's.
  static V tanh(V x) {
    constexpr int fraction_bits = std::numeric_limits<T>::digits - 1;
    // Adding it rounds to an integer k, and leaves the exponent field of 2^k in the lowest bits.
    constexpr T shifter = C::single ? 0x1.8p23 + 127 : 0x1.8p52 + 1023;
    const V size = C::fabs(x + x);
    const V y = size > T(40) ? all(40) : size;  // the result is 1 from there on
    const V shifted = C::multiply_add(y, all(std::numbers::log2e_v<T>), all(shifter));
    const V k = shifted - shifter;
    const V scale = (V)((decltype(x < y))shifted << fraction_bits);
    // log(2) in two parts, of which k times the first is exact.
    const V coarse = C::multiply_add(k, all(-0x1.62e4p-1), y);
    const V r = C::multiply_add(k, all(T(-1.4286068203094173e-6)), coarse);
    const V t = C::multiply_add(scale, C::multiply_add(r * r, expm1_rest(r), r), scale - T(1));
    return C::copysign(t / (t + T(2)), x);
  }

 private:
  using Formulas<T, V, C>::all;
  using Formulas<T, V, C>::horner;

  /// (expm1(r) - r) / r^2, interpolated at the Chebyshev nodes of |r| <= log(2) / 2.
  static V expm1_rest(V r) {
    if constexpr (C::single) {
      return horner(r, 1.39261818e-3, 8.36317763e-3, 4.16665546e-2, 1.6666577e-1, 0.5);
    } else {
      return horner(r, 2.5100383195867021e-8, 2.7620085455018414e-7, 2.7557268464831627e-6,
                    2.4801521302241082e-5, 1.9841269863050506e-4, 1.388888891720967e-3,
                    8.3333333333300633e-3, 4.1666666666624136e-2, 1.6666666666666669e-1,
                    5.0000000000000011e-1);
    }
  }
};

}  // namespace

#define KEX_FORMS(name, T) \
  Forms<T, vector_of_##T, MathFunction::name, Functions<T, vector_of_##T>::name>

#define KEX_EXPORT_ON(name, arity, T, V)                                                 \
  V name(KEX_ARGS_##arity(V)) KEX_SYMBOL("N", T, arity, "kex_" #name "_" #T);            \
  V name(KEX_ARGS_##arity(V)) { return KEX_FORMS(name, T)::vector(KEX_ARGS_##arity()); } \
  V name##_masked(KEX_ARGS_##arity(V), VectorMath<T, V>::Mask mask)                      \
      KEX_SYMBOL("M", T, arity, "kex_" #name "_" #T);                                    \
  V name##_masked(KEX_ARGS_##arity(V), VectorMath<T, V>::Mask mask) {                    \
    return KEX_FORMS(name, T)::masked(mask, KEX_ARGS_##arity());                         \
  }
#define KEX_EXPORT(name, arity)                      \
  KEX_EXPORT_ON(name, arity, float, vector_of_float) \
  KEX_EXPORT_ON(name, arity, double, vector_of_double)

namespace exported {
KEX_MATH_FUNCTIONS(KEX_EXPORT)
}

#define KEX_ON_FLOAT(name, arity) {KEX_FORMS(name, float)::scalar, KEX_FORMS(name, float)::array},
#define KEX_ON_DOUBLE(name, arity) \
  {KEX_FORMS(name, double)::scalar, KEX_FORMS(name, double)::array},
#define KEX_TABLE_OF(isa) routines_##isa
#define KEX_TABLE(isa) KEX_TABLE_OF(isa)

constinit const Routines KEX_TABLE(KEX_ISA) = {{KEX_MATH_FUNCTIONS(KEX_ON_FLOAT)},
                                               {KEX_MATH_FUNCTIONS(KEX_ON_DOUBLE)}};

}  // namespace kex::detail
