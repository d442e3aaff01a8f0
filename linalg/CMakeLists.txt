kex_add_plain_objects(
  kex_linalg_plain src/call.cpp src/cholesky.cpp src/csr.cpp src/lapack.cpp src/products.cpp
  src/qr.cpp src/solver.cpp src/status.cpp
)
target_include_directories(kex_linalg_plain PRIVATE ../forall/include ../managed/include)

set(libraries ${Kex_KOKKOS_KERNELS} LAPACK::LAPACK)
if("CUDA" IN_LIST Kokkos_DEVICES)
  list(APPEND libraries CUDA::cusolver CUDA::cublas CUDA::cusparse)
endif()
kex_add_module(
  linalg
  SOURCES src/checks.cpp src/cusolver.cpp src/cusparse.cpp src/kernels.cpp src/kokkos_kernels.cpp
          $<TARGET_OBJECTS:kex_linalg_plain>
  PUBLIC_LIBRARIES Kex::managed
  PRIVATE_LIBRARIES ${libraries}
)
