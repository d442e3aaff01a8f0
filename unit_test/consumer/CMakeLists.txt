# An application that uses one module, KEX_MODULE, in the way that KEX_FROM names: `package`,
# `subdirectory` (of the folder KEX_SOURCE) or `git` (from KEX_URL, into that folder).
cmake_minimum_required(VERSION 3.23)
project(Consumer LANGUAGES CXX)
enable_testing()

# Common settings that Kex must neither change nor suffer from.
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_UNITY_BUILD ON)

function(read_settings result)
  foreach(name IN ITEMS BUILD_TYPE CXX_FLAGS CXX_STANDARD CXX_EXTENSIONS CXX_VISIBILITY_PRESET
                        UNITY_BUILD MODULE_PATH
  )
    string(APPEND settings "${name}=${CMAKE_${name}} ")
  endforeach()
  get_directory_property(options COMPILE_OPTIONS)
  set(${result} "${settings}${options}" PARENT_SCOPE)
endfunction()

if(KOKKOS_IN_TREE)
  add_subdirectory(kokkos)
  set(CMAKE_DISABLE_FIND_PACKAGE_Kokkos ON)
endif()

read_settings(before)
if(KEX_FROM STREQUAL "package")
  find_package(Kex 0.1 REQUIRED COMPONENTS ${KEX_MODULE})
elseif(KEX_FROM STREQUAL "subdirectory")
  add_subdirectory(${KEX_SOURCE} kex)
else()
  include(FetchContent)
  FetchContent_Declare(
    Kex GIT_REPOSITORY ${KEX_URL} GIT_TAG main SOURCE_DIR ${KEX_SOURCE}
    BINARY_DIR ${PROJECT_BINARY_DIR}/kex
  )
  FetchContent_MakeAvailable(Kex)
endif()
read_settings(after)
if(NOT before STREQUAL after)
  message(FATAL_ERROR "Kex changed its parent's settings from ${before} to ${after}")
endif()
if(TARGET kex_demo OR (TARGET kex_test_main AND NOT PARENT_WANTS_TESTS))
  message(FATAL_ERROR "As a subproject, Kex added tests or examples unasked")
endif()

set(source modules/${KEX_MODULE}.cpp)
if(KEX_MODULE STREQUAL "kex")
  set(source ../../examples/demo.cpp)
endif()
add_executable(app_${KEX_MODULE} ${source})
target_link_libraries(app_${KEX_MODULE} PRIVATE Kex::${KEX_MODULE})
