cmake_minimum_required(VERSION 3.23...4.0)
project(
  Kex
  VERSION 0.1.0
  DESCRIPTION "Memory queries, managed arrays and entrywise kernels for Kokkos"
  LANGUAGES CXX
)

option(Kex_ENABLE_MEMINFO "Build Kex::memInfo, which needs hwloc on Linux" ON)
option(Kex_ENABLE_FORALL "Build Kex::forall" ON)
include(CMakeDependentOption)
cmake_dependent_option(
  Kex_ENABLE_MANAGED "Build Kex::managed" ON "Kex_ENABLE_MEMINFO;Kex_ENABLE_FORALL" OFF
)
option(Kex_ENABLE_TESTS "Build the unit tests" ${PROJECT_IS_TOP_LEVEL})
option(Kex_ENABLE_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(Kex_ENABLE_BENCHMARKS "Offer the target kex_bench" OFF)
option(Kex_ENABLE_INSTALL "Add Kex's install rules" ${PROJECT_IS_TOP_LEVEL})
option(Kex_WARNINGS_AS_ERRORS "Compile Kex's own code with warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# These hold for Kex's own folders only.
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
list(PREPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)

include(GNUInstallDirs)
include(KexKokkos)
include(KexTargets)

add_subdirectory(common)
set(Kex_MODULES "")
foreach(module IN ITEMS memInfo forall managed)
  string(TOUPPER ${module} upper)
  if(Kex_ENABLE_${upper} AND EXISTS ${PROJECT_SOURCE_DIR}/${module})
    add_subdirectory(${module})
    list(APPEND Kex_MODULES ${module})
  endif()
endforeach()
if(TARGET Kex::managed)
  kex_add_module(kex PUBLIC_LIBRARIES Kex::managed)
endif()

if(Kex_ENABLE_TESTS OR Kex_ENABLE_EXAMPLES)
  enable_testing()
endif()
if(Kex_ENABLE_TESTS)
  add_subdirectory(unit_test)
endif()
if(Kex_ENABLE_EXAMPLES AND TARGET Kex::kex)
  add_subdirectory(examples)
endif()
if(Kex_ENABLE_BENCHMARKS)
  add_subdirectory(benchmark EXCLUDE_FROM_ALL)
endif()
if(Kex_ENABLE_INSTALL)
  include(KexInstall)
endif()
