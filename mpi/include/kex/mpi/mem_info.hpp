#pragma once

#include <kex/mem_info.hpp>
#include <kex/mpi/mem_share.hpp>

namespace kex::mpi {

/// Collective. This rank's share of the memory in which `where` allocates, of which other ranks of
/// `comm` may use the same node, cgroup, NUMA nodes or GPU. Ranks may pass different places. If the
/// query fails on any rank, all throw that rank's error.
template <LaunchSpace W>
MemShare mem_info(MPI_Comm comm, const W& where) {
  return detail::share_memory(comm, [&] { return kex::mem_info(where); });
}

/// The same for a memory or execution space.
template <HasMemory Space = Kokkos::DefaultExecutionSpace>
MemShare mem_info(MPI_Comm comm) {
  return detail::share_memory(comm, [] { return kex::mem_info<Space>(); });
}

}  // namespace kex::mpi
