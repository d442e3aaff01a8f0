kex_add_plain_objects(
  kex_forall_plain src/host/copy_tile.cpp src/host/driver.cpp src/host/staging.cpp
  src/host/threads.cpp src/host/tiles.cpp src/index_space.cpp src/isa.cpp src/overlap.cpp
  src/plan.cpp src/shapes.cpp src/work.cpp
)
kex_add_module(
  forall SOURCES src/device/gpu_reduce.cpp src/device/grid.cpp src/temporary.cpp
                 $<TARGET_OBJECTS:kex_forall_plain>
  PUBLIC_LIBRARIES Kex::common
)

# libmvec has every function that Kex needs from glibc 2.35 on.
include(CheckCXXSourceCompiles)
set(CMAKE_REQUIRED_LIBRARIES mvec)
check_cxx_source_compiles(
  "extern \"C\" void _ZGVeN16v_erfcf(); int main() { _ZGVeN16v_erfcf(); }" Kex_HAVE_LIBMVEC
)
if(NOT Kex_HAVE_LIBMVEC)
  message(STATUS "Kex: no complete libmvec for x86-64, so host math functions stay scalar")
  return()
endif()

target_sources(kex_forall_plain PRIVATE src/math/scalar.cpp)
target_compile_definitions(kex_forall PUBLIC KEX_VECTOR_MATH)
target_link_libraries(kex_forall PRIVATE mvec m)

set(flags_baseline "")
set(flags_avx -mavx)
set(flags_avx2 -mavx2 -mfma)
set(flags_avx512 -mavx512f -mavx512vl -mavx512dq -mavx512bw -mfma -mprefer-vector-width=512)
foreach(isa IN ITEMS baseline avx avx2 avx512)
  set(target kex_math_${isa})
  kex_add_plain_objects(${target} src/math/vector.cpp)
  target_compile_definitions(${target} PRIVATE KEX_ISA_${isa})
  # Link-time optimisation would drop the vector symbols, which only later code calls.
  target_compile_options(
    ${target} PRIVATE ${flags_${isa}} -O3 -fno-plt -fno-lto -fno-fast-math -fno-math-errno
                      -fno-trapping-math -ffp-contract=off
  )
  set_target_properties(
    ${target} PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF CXX_VISIBILITY_PRESET default
  )
  target_sources(kex_forall PRIVATE $<TARGET_OBJECTS:${target}>)
endforeach()
