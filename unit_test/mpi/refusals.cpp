#include <kex/mpi.hpp>

#ifdef LOCAL_INPUT
using Vector = Kokkos::View<double*>;

void refused(const kex::mpi::Distributed<Vector>& y, const Vector& x) {
  kex::entrywise(kex::device, y, kex::ops::identity, x);
}
#endif
