if(TARGET Kex::managed)
  target_sources(kex_bench PRIVATE distributed.cpp)
endif()
