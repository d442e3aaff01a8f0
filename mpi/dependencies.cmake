# Provides MPI::MPI_CXX.
if(NOT TARGET MPI::MPI_CXX)
  find_package(MPI 3.0 QUIET COMPONENTS CXX)
  if(NOT MPI_CXX_FOUND)
    set(Kex_mpi_MISSING
        "Kex::mpi needs MPI 3.0 or later and found none. Install one (Debian: libopenmpi-dev), load \
its module, or set MPI_HOME to where it is."
    )
  endif()
endif()
