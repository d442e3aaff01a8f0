target_sources(kex_bench PRIVATE calls.cpp overhead.cpp transfers.cpp)
