#pragma once

// KEX_STRICT_LAMBDA is KOKKOS_LAMBDA. Between KEX_REFUSE_THIS and KEX_END_REFUSE_THIS it may not
// capture `this`, which C++20 deprecates.

#include <Kokkos_Macros.hpp>

#ifdef __NVCC__
#define KEX_REFUSE_THIS \
  _Pragma("nv_diagnostic push") _Pragma("nv_diag_error 2908") _Pragma("nv_diag_error 20178")
#define KEX_END_REFUSE_THIS _Pragma("nv_diagnostic pop")
#else
#define KEX_REFUSE_THIS \
  _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic error \"-Wdeprecated\"")
#define KEX_END_REFUSE_THIS _Pragma("GCC diagnostic pop")
#endif

#if defined(__GNUC__) && !defined(__clang__) && !defined(__NVCC__)
// GCC is silent about a [=] that is spelled in a system header, as Kokkos's are and an installed
// Kex's. The line marker makes the rest of this file an ordinary one; the pragma allows the marker.
#pragma GCC system_header
# 23 "kex/detail/strict_lambda.hpp"
#define KEX_STRICT_LAMBDA [=]
#else
#define KEX_STRICT_LAMBDA KOKKOS_LAMBDA
#endif
