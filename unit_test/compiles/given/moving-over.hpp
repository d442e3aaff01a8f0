#pragma once

#include <Kokkos_DualView.hpp>

#include <kex/kex.hpp>

void old_solver(const Kokkos::View<double*>& values);

#define GIVEN int n, Kokkos::DualView<double*> dual
