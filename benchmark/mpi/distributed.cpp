// Distributed calls beside the local ones on the same arrays. They run alone, or under mpirun.

#include <kex/managed.hpp>
#include <kex/mpi.hpp>

#include "compare.hpp"

namespace {

namespace ops = kex::ops;
using kex::bench::compare;
using kex::mpi::distributed;

/// Started by the first case that needs it, so that the other modules' cases run without MPI.
struct Mpi {
  Mpi() { MPI_Init(nullptr, nullptr); }
  ~Mpi() { MPI_Finalize(); }
};

/// `n` entries on each rank.
kex::mpi::Distribution blocks(MPI_Comm comm, std::int64_t n) {
  static const Mpi mpi;
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(comm, &rank);
  MPI_Comm_size(comm, &ranks);
  return {comm, {n * ranks}, {{n * rank, n}}};
}

template <class Array>
void entrywise(benchmark::State& state, std::int64_t n) {
  const kex::mpi::Distribution line = blocks(MPI_COMM_WORLD, n);
  const auto x = distributed(line, Array("x", n));
  const auto y = distributed(line, Array("y", n));
  const auto global = [&] { kex::entrywise(kex::device, y, ops::multiply, x, 2.5); };
  const auto local = [&] { kex::entrywise(kex::device, y.local(), ops::multiply, x.local(), 2.5); };
  compare(state, 2.0 * sizeof(double) * static_cast<double>(n),
          {{"kex", global}, {"the local call", local, 1 / 1.03}});
}

/// Each rank by itself: ranks would not agree on the length of a batch.
void reduce(benchmark::State& state, std::int64_t n) {
  const auto x = distributed(blocks(MPI_COMM_SELF, n), Kokkos::View<double*>("x", n));
  const auto global = [&] {
    benchmark::DoNotOptimize(kex::entrywise_reduce(kex::device, ops::add, 0.0, ops::square, x));
  };
  const auto by_hand = [&] {
    double sum = kex::entrywise_reduce(kex::device, ops::add, 0.0, ops::square, x.local());
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_SELF);
  };
  compare(state, sizeof(double) * static_cast<double>(n),
          {{"kex", global}, {"the local call and MPI_SUM", by_hand}});
}

}  // namespace

KEX_COMPARISONS() {
  for (const std::int64_t n : {1 << 10, 1 << 24}) {
    const auto add = [n](const std::string& name, void (*body)(benchmark::State&, std::int64_t)) {
      kex::bench::add("mpi/" + name + '/' + std::to_string(n),
                      [=](benchmark::State& state) { body(state, n); });
    };
    add("entrywise/view", entrywise<Kokkos::View<double*>>);
    add("entrywise/managed", entrywise<kex::ManagedArray<double*>>);
    add("reduce", reduce);
  }
}
