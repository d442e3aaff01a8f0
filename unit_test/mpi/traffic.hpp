#pragma once

// What a program asks of MPI, seen through the profiling interface.

#include <mpi.h>

#include <functional>
#include <string>
#include <vector>

namespace kex::test {

struct Traffic {
  std::vector<std::string> calls;  ///< those that send or receive, without "MPI_"
  std::size_t bytes_received = 0;
  int handles_kept = 0;  ///< communicators, datatypes and operators made, less those freed
};

/// Runs `work`. With `ranks_per_node`, MPI_Comm_split_type makes nodes of that size.
Traffic traffic_of(const std::function<void()>& work, int ranks_per_node = 0);

int rank_in(MPI_Comm comm = MPI_COMM_WORLD);
int size_of(MPI_Comm comm = MPI_COMM_WORLD);

}  // namespace kex::test
