#include <kex/linalg.hpp>

int main() {
  const Kokkos::ScopeGuard kokkos;
  const Kokkos::View<double**> a("a", 1, 1);
  const Kokkos::View<double*> x("x", 1);
  Kokkos::deep_copy(a, 4);
  Kokkos::deep_copy(x, 8);
  kex::linalg::Cholesky solver;
  const bool solved = solver.factor(kex::device, a) == kex::linalg::Status::ok &&
                      solver.solve(kex::device, x, x) == kex::linalg::Status::ok;
  return solved && kex::linalg::dot(kex::device, x, x) == 4 ? 0 : 1;
}
