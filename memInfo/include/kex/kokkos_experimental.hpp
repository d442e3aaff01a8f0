#pragma once

// Opt-in: the spelling that existing programs use. No other header adds a name to Kokkos.

#include <kex/mem_info.hpp>

namespace Kokkos::Experimental {
using kex::MemGetInfo;  // NOLINT(misc-unused-using-decls)
}
