if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT BUILD_SHARED_LIBS)
  target_sources(kex_bench PRIVATE query.cpp)
  # The peer must open the very files that a query opens, so the benchmark watches one.
  target_link_options(kex_bench PRIVATE -Wl,--wrap=open)
endif()
