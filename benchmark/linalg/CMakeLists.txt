# Only these files see Kokkos Kernels and the vendors' headers.
add_library(kex_bench_linalg OBJECT kernels.cpp solvers.cpp tasks.cpp)
target_include_directories(kex_bench_linalg PRIVATE .. ${PROJECT_SOURCE_DIR}/examples/linalg)
target_link_libraries(kex_bench_linalg PRIVATE Kex::linalg benchmark::benchmark ${Kex_KOKKOS_KERNELS})
kex_set_warnings(kex_bench_linalg)
target_link_libraries(kex_bench PRIVATE kex_bench_linalg)
