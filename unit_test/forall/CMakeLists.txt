kex_add_tests(forall SOURCES entrywise.cpp loops.cpp reduce.cpp LIBRARIES Kex::forall)
