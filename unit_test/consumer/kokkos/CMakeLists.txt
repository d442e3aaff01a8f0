# Looks to its parent as add_subdirectory(kokkos) does: Kokkos::kokkos is an alias of a target that
# is not installed, and the settings stay in this folder. An installed Kokkos does the work.
add_subdirectory(installed)
add_library(kokkos INTERFACE)
add_library(Kokkos::kokkos ALIAS kokkos)
target_link_libraries(kokkos INTERFACE kokkoscore)
