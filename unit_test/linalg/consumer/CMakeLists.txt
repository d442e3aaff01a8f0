# A project that uses an installed Kex::linalg.
cmake_minimum_required(VERSION 3.23...4.0)
project(LinalgConsumer LANGUAGES CXX)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

find_package(Kex REQUIRED COMPONENTS linalg)
add_executable(task_consumer ../../../examples/linalg/task_consumer.cpp)
target_link_libraries(task_consumer PRIVATE Kex::linalg)
