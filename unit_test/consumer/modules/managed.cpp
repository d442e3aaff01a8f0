#include <kex/managed.hpp>

int main() {
  const Kokkos::ScopeGuard kokkos;
  const kex::ManagedArray<int*> a("a", 100);
  kex::deep_copy(kex::device, a, 7);
  return a.read(kex::host)(99) == 7 ? 0 : 1;
}
