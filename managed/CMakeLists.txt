kex_add_module(
  managed
  SOURCES src/access.cpp
          src/array.cpp
          src/box.cpp
          src/chunks.cpp
          src/claim.cpp
          src/coherence.cpp
          src/gpu.cpp
          src/hazards.cpp
          src/host.cpp
          src/launch.cpp
          src/memory.cpp
          src/no_gpu.cpp
          src/operands.cpp
          src/pool.cpp
          src/registry.cpp
          src/residence.cpp
          src/streaming.cpp
          src/transfer.cpp
          src/validity.cpp
          src/window.cpp
  PUBLIC_LIBRARIES Kex::common Kex::memInfo Kex::forall
)
