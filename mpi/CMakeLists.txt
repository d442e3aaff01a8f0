kex_add_plain_objects(
  kex_mpi_plain src/census.cpp src/collective.cpp src/division.cpp src/mem_share.cpp
  src/partition.cpp
)
# The division keeps the same margins as the query.
target_include_directories(kex_mpi_plain PRIVATE ../memInfo/include ../memInfo/src)
target_link_libraries(kex_mpi_plain PRIVATE MPI::MPI_CXX)
kex_add_module(
  mpi SOURCES $<TARGET_OBJECTS:kex_mpi_plain> PUBLIC_LIBRARIES Kex::memInfo Kex::forall MPI::MPI_CXX
)

# Adds the tests <name>.<ranks> of an MPI program for 1 to 4 ranks, and if there is no GPU also
# <name>.simulated.<ranks>. Further arguments go to the program.
function(kex_add_mpi_tests name target)
  set(environment
      OMP_NUM_THREADS=1
      # MPI libraries keep memory until the process ends.
      ASAN_OPTIONS=detect_leaks=0
      # Open MPI: as root, with more ranks than cores, and over shared memory alone.
      OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_mpi_yield_when_idle=1
      OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
      OMPI_MCA_pml=ob1 OMPI_MCA_btl=^ofi,openib,tcp,uct,usnic
      # UCX, once loaded, crashes under AddressSanitizer.
      OMPI_MCA_osc=^ucx
  )
  foreach(ranks RANGE 1 4)
    set(command ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${MPIEXEC_PREFLAGS}
                $<TARGET_FILE:${target}> ${MPIEXEC_POSTFLAGS} ${ARGN}
    )
    add_test(NAME ${name}.${ranks} COMMAND ${command})
    set(tests ${name}.${ranks})
    if(NOT Kokkos_DEVICES MATCHES "CUDA|HIP")
      add_test(NAME ${name}.simulated.${ranks} COMMAND ${command})
      set_tests_properties(
        ${name}.simulated.${ranks} PROPERTIES ENVIRONMENT_MODIFICATION KEX_SIMULATE_DEVICE=set:1
      )
      list(APPEND tests ${name}.simulated.${ranks})
    endif()
    # The ranks of one test may take all of a GPU's memory.
    set_tests_properties(${tests} PROPERTIES TIMEOUT 300 RUN_SERIAL ON ENVIRONMENT "${environment}")
  endforeach()
endfunction()
