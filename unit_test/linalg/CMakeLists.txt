kex_add_tests(linalg SOURCES blas.cpp ordering.cpp solvers.cpp sparse.cpp LIBRARIES Kex::linalg)
if(NOT Kokkos_DEVICES MATCHES "CUDA|HIP")
  kex_discover_tests(kex_test_linalg linalg.simulated. PROPERTIES ENVIRONMENT KEX_SIMULATE_DEVICE=1)
endif()

add_test(
  NAME linalg.asked_for_without_kokkos_kernels
  COMMAND ${CMAKE_COMMAND} -S ${PROJECT_SOURCE_DIR} -B without_kokkos_kernels -G ${CMAKE_GENERATOR}
          -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DKokkos_DIR=${Kokkos_DIR}
          -DKex_ENABLE_LINALG=ON -DCMAKE_DISABLE_FIND_PACKAGE_KokkosKernels=ON
)
set_tests_properties(
  linalg.asked_for_without_kokkos_kernels
  PROPERTIES PASS_REGULAR_EXPRESSION "CMake Error.*needs Kokkos Kernels.*KokkosKernels_ROOT" LABELS
             compile
)
