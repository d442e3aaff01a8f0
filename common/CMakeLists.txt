kex_add_module(
  common SOURCES src/capture.cpp src/finalize.cpp src/gpu_events.cpp src/gpu_runtime.cpp src/where.cpp
  # By name once installed, even if it is here an alias of a target that the parent does not install.
  PUBLIC_LIBRARIES $<BUILD_INTERFACE:Kokkos::kokkos> $<INSTALL_INTERFACE:$<1:Kokkos::kokkos>>
)
