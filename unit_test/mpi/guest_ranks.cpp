// Runs under mpirun in the guest of .ci/lanes/guest.
//
//   ranks LIMIT   all ranks allocate and touch their share at once. LIMIT must be the kind that
//                 binds, shared by them all, and they must get 85% of what one rank alone would.

#include <cstdint>
#include <cstdlib>
#include <iostream>

#include <kex/bytes.hpp>
#include <kex/mpi/mem_share.hpp>

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  const kex::mpi::MemShare share = kex::mpi::host_mem_info(MPI_COMM_WORLD);
  std::uint64_t alone = kex::host_mem_info().free;
  MPI_Allreduce(MPI_IN_PLACE, &alone, 1, MPI_UINT64_T, MPI_MIN, MPI_COMM_WORLD);

  auto* const block = static_cast<volatile char*>(std::malloc(share.free));
  for (std::size_t offset = 0; block != nullptr && offset < share.free; offset += 4096) {
    block[offset] = 1;
  }
  MPI_Barrier(MPI_COMM_WORLD);

  const bool passed = block != nullptr && argc == 2 && kex::name_of(share.limited_by) == argv[1] &&
                      share.sharers == ranks && share.least_free * ranks >= alone / 100 * 85;
  if (!passed) std::cout << share << '\n';
  if (rank == 0) {
    std::cout << ranks << " ranks took " << kex::format_bytes(share.free) << " each of "
              << kex::format_bytes(alone) << '\n';
  }
  std::free(const_cast<char*>(block));
  MPI_Finalize();
  return passed ? 0 : 1;
}
