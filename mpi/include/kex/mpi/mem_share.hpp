#pragma once

// The result of the collective query, and the host's query. Neither needs Kokkos.

#include <mpi.h>

#include <functional>

#include <kex/host_mem_info.hpp>

namespace kex::mpi {

/// One rank's share of memory. All ranks of the communicator can allocate and touch their `free` at
/// once. In `total` and `limits` too, the figures are this rank's part.
struct MemShare : MemInfo {
  int sharers = 1;             ///< the ranks that draw on the limit that binds, this one included
  std::size_t least_free = 0;  ///< the least `free` over the communicator
  int least_rank = 0;          ///< the first rank that has no more than that
};

std::ostream& operator<<(std::ostream& out, const MemShare& share);

/// As mem_info(comm, kex::host), but without Kokkos.
MemShare host_mem_info(MPI_Comm comm);

}  // namespace kex::mpi

namespace kex::detail {

/// Collective. Divides what `query` reports on each rank.
mpi::MemShare share_memory(MPI_Comm comm, const std::function<MemInfo()>& query);

}  // namespace kex::detail
