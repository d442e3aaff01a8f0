#include <kex/entrywise.hpp>
#include <kex/forall.hpp>

int main() {
  const Kokkos::ScopeGuard kokkos;
  const Kokkos::View<double*> x("x", 100);
  KEX_FORALL("squares", kex::device, i, 0, 100, { x(i) = static_cast<double>(i * i); });
  return kex::entrywise_reduce(kex::device, kex::ops::add, 0, kex::ops::sqrt, x) == 4950 ? 0 : 1;
}
