cmake_minimum_required(VERSION 3.23...4.0)
project(
  Kex
  VERSION 0.1.0
  DESCRIPTION "Memory queries, managed arrays and entrywise kernels for Kokkos"
  LANGUAGES CXX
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
set(CMAKE_UNITY_BUILD OFF)
if(BUILD_SHARED_LIBS)
  set(CMAKE_CXX_VISIBILITY_PRESET default)
endif()
list(PREPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)

include(GNUInstallDirs)
include(KexKokkos)
include(KexTargets)
include(KexModules)

add_subdirectory(common)
set(Kex_MODULES "")
kex_offer_module(memInfo ON)
kex_offer_module(forall ON)
kex_offer_module(managed AUTO NEEDS memInfo forall)
kex_offer_module(linalg AUTO NEEDS managed)
kex_offer_module(mpi AUTO NEEDS memInfo forall)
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
