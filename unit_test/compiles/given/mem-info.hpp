#pragma once

#include <iostream>

#include <kex/mem_info.hpp>

using Space = Kokkos::DefaultExecutionSpace;

#define GIVEN Space stream, std::size_t bytes
