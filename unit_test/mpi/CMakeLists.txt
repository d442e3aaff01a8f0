if(TARGET Kex::managed)
  add_executable(kex_test_mpi arrays.cpp main.cpp queries.cpp)
  # The profiling wrappers need no GPU compiler.
  kex_add_plain_objects(kex_test_mpi_traffic traffic.cpp)
  target_link_libraries(kex_test_mpi_traffic PRIVATE MPI::MPI_CXX)
  target_include_directories(kex_test_mpi PRIVATE ..)
  target_link_libraries(
    kex_test_mpi PRIVATE kex_test_mpi_traffic Kex::managed Kex::mpi GTest::gmock
  )
  kex_set_warnings(kex_test_mpi)
  if(precompile)
    target_precompile_headers(kex_test_mpi REUSE_FROM kex_test_main)
  endif()
  kex_add_mpi_tests(mpi.ranks kex_test_mpi)
endif()

kex_add_refusal_test(local_beside_distributed refusals.cpp LOCAL_INPUT "beside distributed" Kex::mpi)

# These do not depend on Kokkos's backend, so a GPU compiler is spared them.
if(Kokkos_DEVICES MATCHES "CUDA|HIP|SYCL")
  return()
endif()
kex_add_tests(mpi_logic SOURCES census.cpp division.cpp LIBRARIES Kex::mpi)
target_include_directories(
  kex_test_mpi_logic PRIVATE ${PROJECT_SOURCE_DIR}/mpi ${PROJECT_SOURCE_DIR}/memInfo
)
# The lane `guest` runs it; a target here keeps it under the static checks.
add_executable(kex_guest_ranks EXCLUDE_FROM_ALL guest_ranks.cpp)
target_link_libraries(kex_guest_ranks PRIVATE Kex::mpi)
