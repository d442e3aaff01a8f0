target_sources(kex_bench PRIVATE overhead.cpp transfers.cpp)
