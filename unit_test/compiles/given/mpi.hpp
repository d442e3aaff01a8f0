#pragma once

#include <kex/managed.hpp>
#include <kex/mpi.hpp>

#define GIVEN                                                                                    \
  MPI_Comm comm, int rank, int ranks, kex::AnySpace where, int rows, int columns, int first_row, \
      int my_rows, int p, int ps, int q, int qs, kex::ManagedArray<double**> u, int above,       \
      MPI_Request *requests
