add_executable(kex_mpi_stencil stencil.cpp)
target_link_libraries(kex_mpi_stencil PRIVATE Kex::kex Kex::mpi)
kex_set_warnings(kex_mpi_stencil)
kex_add_mpi_tests(example.mpi.stencil kex_mpi_stencil 1MiB)
