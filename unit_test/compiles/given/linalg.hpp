#pragma once

#include <iostream>
#include <vector>

#include <kex/linalg.hpp>

using Vector = kex::ManagedArray<double*>;
using Matrix = kex::ManagedArray<double**>;

#define GIVEN                                                                            \
  Kokkos::DefaultExecutionSpace stream, Matrix jacobian, Matrix normal, Vector residual, \
      Vector step, Vector x, Vector y
