kex_add_tests(common SOURCES any_space.cpp wait_for.cpp)
