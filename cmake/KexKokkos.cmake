# Provides Kokkos::kokkos: the parent project's if it has one, else an installed one. Either way it
# sets Kokkos_VERSION, Kokkos_DEVICES and Kokkos_ENABLE_<device>, as find_package(Kokkos) does.

set(Kex_KOKKOS_MINIMUM 4.5)
set(advice "Set Kokkos_ROOT to an installation of Kokkos ${Kex_KOKKOS_MINIMUM} or later, or add \
Kokkos to your project before Kex. In a checkout of Kex, ./dev sets one up for you."
)

if(TARGET Kokkos::kokkos)
  get_target_property(imported Kokkos::kokkos IMPORTED)
  if(NOT imported)
    # A Kokkos built in the parent's tree leaves its settings in its own folder's scope.
    get_target_property(folder Kokkos::kokkos BINARY_DIR)
    get_directory_property(Kokkos_VERSION DIRECTORY ${folder} DEFINITION Kokkos_VERSION)
    set(Kokkos_DEVICES "")
    foreach(device IN ITEMS CUDA HIP SYCL OPENACC OPENMPTARGET OPENMP THREADS HPX SERIAL)
      set(switch Kokkos_ENABLE_${device})
      get_directory_property(${switch} DIRECTORY ${folder} DEFINITION ${switch})
      if(${switch})
        list(APPEND Kokkos_DEVICES ${device})
      endif()
    endforeach()
  elseif(NOT Kokkos_DEVICES)
    # The parent found it in a scope that has ended.
    find_package(Kokkos QUIET)
  endif()
else()
  # Global, since the parent's targets link it through Kex's.
  set(CMAKE_FIND_PACKAGE_TARGETS_GLOBAL ON)
  find_package(Kokkos QUIET)
  if(NOT Kokkos_FOUND)
    message(FATAL_ERROR "Kex needs Kokkos and found none. ${advice}")
  endif()
endif()

if(Kokkos_VERSION AND Kokkos_VERSION VERSION_LESS Kex_KOKKOS_MINIMUM)
  message(FATAL_ERROR "Kokkos ${Kokkos_VERSION} is too old for Kex. ${advice}")
endif()
if(Kokkos_ENABLE_COMPILE_AS_CMAKE_LANGUAGE AND Kokkos_DEVICES MATCHES "CUDA|HIP")
  message(FATAL_ERROR "Kex compiles its sources as CXX. Use a Kokkos that is built with \
Kokkos_ENABLE_COMPILE_AS_CMAKE_LANGUAGE=OFF."
  )
endif()
