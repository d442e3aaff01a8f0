kex_add_plain_objects(
  kex_managed_plain
  src/access.cpp src/array.cpp src/box.cpp src/chunks.cpp src/claim.cpp src/coherence.cpp
  src/hazards.cpp src/launch.cpp src/memory.cpp src/pool.cpp src/registry.cpp src/residence.cpp
  src/resize.cpp src/resources.cpp src/statistics.cpp src/streaming.cpp src/transfer.cpp
  src/unbound.cpp src/validity.cpp src/window.cpp
)
target_include_directories(kex_managed_plain PRIVATE ../forall/include ../memInfo/include)
kex_add_module(
  managed
  SOURCES src/captures.cpp src/gpu.cpp src/host.cpp src/no_gpu.cpp src/operands.cpp src/tools.cpp
          $<TARGET_OBJECTS:kex_managed_plain>
  PUBLIC_LIBRARIES Kex::common Kex::memInfo Kex::forall
)
