#pragma once

#include <kex/mpi/distributed.hpp>
#include <kex/mpi/distribution.hpp>
#include <kex/mpi/entrywise.hpp>
#include <kex/mpi/mem_info.hpp>
