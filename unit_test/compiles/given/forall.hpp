#pragma once

#include <kex/entrywise.hpp>
#include <kex/forall.hpp>

using Vector = Kokkos::View<float*>;
using Matrix = Kokkos::View<float**>;

struct SinAndCos {
  KOKKOS_FUNCTION Kokkos::pair<float, float> operator()(float x) const {
    return {kex::ops::sin(x), kex::ops::cos(x)};
  }
};

struct TeamBody {
  KOKKOS_FUNCTION void operator()(const Kokkos::TeamPolicy<>::member_type&) const {}
};

#define GIVEN                                                                              \
  Kokkos::DefaultExecutionSpace where, Vector x, Vector y, Vector z, Vector s, Vector c,   \
      Vector row, Matrix m, Matrix next, Kokkos::View<double> r, float a, int n, int rows, \
      int columns, SinAndCos sin_and_cos, Kokkos::TeamPolicy<> team_policy, TeamBody team_body
