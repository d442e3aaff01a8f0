# Provides Kokkos::kokkos: the parent project's if it has one, else an installed one.

set(Kex_KOKKOS_MINIMUM 4.5)
set(advice "Set Kokkos_ROOT to an installation of Kokkos ${Kex_KOKKOS_MINIMUM} or later, or add \
Kokkos to your project before Kex. In a checkout of Kex, ./dev sets one up for you."
)

if(TARGET Kokkos::kokkos)
  # A Kokkos built in the parent's tree leaves its version in its own folder's scope.
  get_target_property(imported Kokkos::kokkos IMPORTED)
  if(NOT imported AND NOT Kokkos_VERSION)
    get_target_property(folder Kokkos::kokkos SOURCE_DIR)
    get_directory_property(Kokkos_VERSION DIRECTORY ${folder} DEFINITION Kokkos_VERSION)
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
