kex_add_module(
  common SOURCES src/capture.cpp src/gpu_events.cpp src/gpu_runtime.cpp src/where.cpp
  PUBLIC_LIBRARIES Kokkos::kokkos
)
