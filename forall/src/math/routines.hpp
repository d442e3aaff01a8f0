#pragma once

#include <cstdint>

#include <kex/detail/host/isa.hpp>
#include <kex/detail/math/functions.hpp>

namespace kex::detail {

/// One function in one instruction set. Arguments past the function's arity are ignored.
template <class T>
struct Routine {
  T (*scalar)(T, T, T);
  void (*array)(T* out, const T* const* in, std::int64_t n);
};

struct Routines {
  Routine<float> on_float[static_cast<int>(MathFunction::count)];
  Routine<double> on_double[static_cast<int>(MathFunction::count)];
};

/// Indexed by Isa. Every call goes to those of host_isa, since each set rounds in its own way.
extern const Routines* const routines_by_isa[];
extern const Routines routines_baseline, routines_avx, routines_avx2, routines_avx512;

}  // namespace kex::detail
