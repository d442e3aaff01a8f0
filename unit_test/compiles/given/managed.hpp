#pragma once

#include <Kokkos_DualView.hpp>
#include <iostream>
#include <vector>

#include <kex/forall.hpp>
#include <kex/managed.hpp>

using Stream = Kokkos::DefaultExecutionSpace;
using Vector = kex::ManagedArray<double*>;
using View = Kokkos::View<double*>;
using Pool = std::shared_ptr<std::pmr::memory_resource>;

void your_kernel(const Stream& stream, const Kokkos::View<const double**>& matrix);
void old_kernel(const View& view);

struct Step {
  KOKKOS_FUNCTION void operator()(std::int64_t) const {}
};

#define GIVEN                                                                                    \
  Stream stream, kex::AnySpace where, int rows, int cols, int n, Vector a, Vector b,             \
      kex::ManagedArray<double***> u, Step functor, Vector destination,                          \
      std::vector<double> source, View view, View device_view, View::host_mirror_type host_view, \
      Kokkos::DualView<double*> dual_view, Pool host_pool, Pool device_pool
