kex_add_tests(memInfo SOURCES bytes.cpp spaces.cpp LIBRARIES Kex::memInfo)
