#include <kex/mem_info.hpp>

int main() {
  const Kokkos::ScopeGuard kokkos;
  return kex::can_allocate(1) && !kex::can_allocate(kex::mem_info().total + 1) ? 0 : 1;
}
