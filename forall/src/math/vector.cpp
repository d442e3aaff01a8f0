// One instruction set's routines for every math function, and the vector symbols that GCC calls
// from loops that it has vectorised. It is compiled once for each set.

#include "vector.hpp"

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
struct Functions : VectorMath<T, V>, Formulas<T, V, VectorMath<T, V>> {};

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
