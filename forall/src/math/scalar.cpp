// The scalar and array forms of each math function, which forward to this processor's routines.

#include "narrow_calls.hpp"
#include "routines.hpp"

namespace kex::detail {

const Routines* const routines_by_isa[] = {&routines_baseline, &routines_avx, &routines_avx2,
                                           &routines_avx512};

namespace {

const Routines& routines() { return *routines_by_isa[static_cast<int>(host_isa)]; }

template <class T>
T call_scalar(const Routine<T>* table, MathFunction function, T x, T y = 0, T z = 0) {
  made_narrow_math_call = true;
  return table[static_cast<int>(function)].scalar(x, y, z);
}

}  // namespace

void math_array(MathFunction function, float* out, const float* const* in, std::int64_t n) {
  routines().on_float[static_cast<int>(function)].array(out, in, n);
}

void math_array(MathFunction function, double* out, const double* const* in, std::int64_t n) {
  routines().on_double[static_cast<int>(function)].array(out, in, n);
}

#define KEX_SCALAR_FORM(name, arity, T)                                            \
  extern "C" T kex_##name##_##T(KEX_ARGS_##arity(T)) noexcept {                    \
    return call_scalar(routines().on_##T, MathFunction::name, KEX_ARGS_##arity()); \
  }
#define KEX_SCALAR_FORMS(name, arity) \
  KEX_SCALAR_FORM(name, arity, float) KEX_SCALAR_FORM(name, arity, double)
KEX_MATH_FUNCTIONS(KEX_SCALAR_FORMS)

}  // namespace kex::detail
