if(NOT TARGET GTest::gmock)
  find_package(GTest REQUIRED)
endif()
include(GoogleTest)

add_library(kex_test_main STATIC support/main.cpp)
target_include_directories(kex_test_main PUBLIC .)
target_link_libraries(kex_test_main PUBLIC Kex::common GTest::gmock)
kex_set_warnings(kex_test_main)

# Parsing Kokkos and GoogleTest once halves the build, but GPU compilers cannot.
set(precompile OFF)
if(NOT Kokkos_DEVICES MATCHES "CUDA|HIP|SYCL")
  set(precompile ON)
  target_precompile_headers(kex_test_main PRIVATE <Kokkos_Core.hpp> <gmock/gmock.h>)
endif()

# Runs the tests of an executable under ctest, as <prefix><suite>.<test>. They are listed only
# then, because a CUDA program cannot even start on a machine without the driver.
function(kex_discover_tests target prefix)
  gtest_discover_tests(
    ${target} TEST_PREFIX ${prefix} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_TYPES
    NO_PRETTY_VALUES ${ARGN}
  )
endfunction()

# Defines the executable kex_test_<name>, whose main initializes Kokkos.
function(kex_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(kex_test_${name} ${arg_SOURCES})
  target_link_libraries(kex_test_${name} PRIVATE kex_test_main ${arg_LIBRARIES})
  kex_set_warnings(kex_test_${name})
  if(precompile)
    target_precompile_headers(kex_test_${name} REUSE_FROM kex_test_main)
  endif()
  kex_discover_tests(kex_test_${name} ${name}.)
endfunction()

# Adds the test `name`, which compiles the object library `target`. Nothing else builds that.
function(kex_add_compile_test name target)
  set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON EXPORT_COMPILE_COMMANDS OFF)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} --build ${CMAKE_BINARY_DIR} --target ${target})
  set_tests_properties(${name} PROPERTIES LABELS compile RESOURCE_LOCK build_tree ${ARGN})
endfunction()

# Adds a test that passes if `source`, with `macro` defined, is refused with a matching message.
function(kex_add_refusal_test name source macro message)
  set(target kex_refuse_${name})
  add_library(${target} OBJECT ${source})
  target_compile_definitions(${target} PRIVATE ${macro})
  target_link_libraries(${target} PRIVATE ${ARGN})
  kex_add_compile_test(refuses.${name} ${target} PASS_REGULAR_EXPRESSION "error[^\n]*${message}")
endfunction()

foreach(module common ${Kex_MODULES})
  add_subdirectory(${module})
endforeach()
add_subdirectory(compiles)
