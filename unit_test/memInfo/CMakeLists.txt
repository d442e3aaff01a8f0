kex_add_tests(memInfo SOURCES spaces.cpp LIBRARIES Kex::memInfo)

kex_add_refusal_test(
  unknown_memory_space refused.cpp KEX_UNKNOWN_SPACE "kex::mem_info: this memory space is none"
  Kex::memInfo
)

add_executable(kex_test_memInfo_lifetime lifetime.cpp)
target_link_libraries(kex_test_memInfo_lifetime PRIVATE Kex::memInfo)
kex_set_warnings(kex_test_memInfo_lifetime)
add_test(NAME memInfo.OutsideKokkosLifetime COMMAND kex_test_memInfo_lifetime)

# These do not depend on Kokkos's backend, so a GPU compiler is spared them.
if(Kokkos_DEVICES MATCHES "CUDA|HIP|SYCL")
  return()
endif()
target_sources(kex_test_memInfo PRIVATE bytes.cpp readings.cpp)
target_include_directories(kex_test_memInfo PRIVATE ${PROJECT_SOURCE_DIR}/memInfo)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_sources(kex_test_memInfo PRIVATE damage.cpp layouts.cpp process.cpp program.cpp)
  target_link_libraries(kex_test_memInfo PRIVATE kex_memInfo_render)
  add_dependencies(kex_test_memInfo kex-meminfo)
  set_source_files_properties(
    program.cpp PROPERTIES COMPILE_DEFINITIONS KEX_MEMINFO_PROGRAM="$<TARGET_FILE:kex-meminfo>"
  )
  # The lane `guest` runs it; a target here keeps it under the static checks.
  add_executable(kex_guest_probe EXCLUDE_FROM_ALL guest/probe.cpp)
  target_link_libraries(kex_guest_probe PRIVATE Kex::memInfo)
endif()
