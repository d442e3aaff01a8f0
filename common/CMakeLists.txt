kex_add_module(common SOURCES src/where.cpp PUBLIC_LIBRARIES Kokkos::kokkos)
