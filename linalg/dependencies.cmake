# Finds Kokkos Kernels, as the target that Kex_KOKKOS_KERNELS names, LAPACK and CUDA's libraries.

# An installed Kokkos Kernels would bring a second Kokkos into a project that builds its own.
get_target_property(_kex_imported Kokkos::kokkos IMPORTED)
if(_kex_imported AND NOT TARGET Kokkos::kokkoskernels AND NOT TARGET KokkosKernels::all_libs)
  find_package(KokkosKernels QUIET HINTS "${Kokkos_DIR}/../KokkosKernels")
endif()
unset(_kex_imported)

if(TARGET Kokkos::kokkoskernels)
  set(Kex_KOKKOS_KERNELS Kokkos::kokkoskernels)
elseif(TARGET KokkosKernels::all_libs) # Trilinos's
  set(Kex_KOKKOS_KERNELS KokkosKernels::all_libs)
else()
  set(Kex_linalg_MISSING
      "Kex::linalg needs Kokkos Kernels and found none. Set KokkosKernels_ROOT to one that was \
built on your Kokkos, or add it to your project before Kex."
  )
  return()
endif()

if(NOT TARGET LAPACK::LAPACK)
  find_package(LAPACK QUIET)
endif()
if(NOT TARGET LAPACK::LAPACK OR BLA_SIZEOF_INTEGER EQUAL 8)
  set(Kex_linalg_MISSING
      "Kex::linalg needs a LAPACK with 32-bit integers and found none. Install one (Debian: \
libopenblas-dev), or add its folder to CMAKE_PREFIX_PATH."
  )
  return()
endif()

if("CUDA" IN_LIST Kokkos_DEVICES)
  find_package(CUDAToolkit QUIET)
  if(NOT TARGET CUDA::cusolver OR NOT TARGET CUDA::cublas OR NOT TARGET CUDA::cusparse)
    set(Kex_linalg_MISSING
        "Kex::linalg needs cuSOLVER, cuBLAS and cuSPARSE on CUDA, and did not find them all. Set \
CUDAToolkit_ROOT to a toolkit that has them."
    )
  endif()
endif()
