find_package(benchmark REQUIRED)

add_executable(kex_bench compare.cpp main.cpp)
target_include_directories(kex_bench PRIVATE .)
target_link_libraries(kex_bench PRIVATE Kex::common benchmark::benchmark)
kex_set_warnings(kex_bench)

# Each module's folder adds its sources to kex_bench.
foreach(module IN LISTS Kex_MODULES)
  add_subdirectory(${module})
  target_link_libraries(kex_bench PRIVATE Kex::${module})
endforeach()
