#pragma once

// Compiled code that walks a plan on the host. It cuts the work into tiles, shares them among
// threads and hands them to a kernel, which is all that is compiled for each functor.

#include <cstddef>
#include <cstdint>

#include <kex/detail/host/threads.hpp>
#include <kex/detail/plan.hpp>
#include <kex/detail/work.hpp>

namespace kex::detail {

/// One array's part of a tile. Distances are in bytes.
struct Cursor {
  std::byte* data;
  std::int64_t step;   ///< between columns
  std::int64_t pitch;  ///< between rows
};

using TileFunction = void(const void* mapping, const Cursor* cursors, std::int64_t columns,
                          std::int64_t rows);

struct HostKernel {
  const void* mapping;
  TileFunction* contiguous;  ///< for tiles in which every step is one entry
  TileFunction* strided;     ///< for any tile; null for vector math, which is always worth staging
  int outputs;
  LoopCost* cost;
};

void run_on_host(const HostThreads& threads, const HostKernel& kernel, const Plan& plan);

/// Reduces a plan of inputs that is not empty into the `size` bytes at `result`. `map` has one
/// output, of that size, and `combine` has that output and two such inputs.
void reduce_on_host(const HostThreads& threads, const HostKernel& map, const HostKernel& combine,
                    const Plan& plan, std::int64_t size, void* result);

Temporary set_aside(const HostThreads& threads, Operand& input);

/// Calls a loop body on a tile of indices from `first`, whose innermost two dimensions it spans.
using IndexFunction = void(const void* body, const std::int64_t* first, std::int64_t columns,
                           std::int64_t rows);

/// Runs a loop nest that is not empty, whose indices start at `begin`.
void loop_on_host(const HostThreads& threads, const void* body, IndexFunction* function,
                  LoopCost& cost, const Nest& nest, const Indices& begin);

}  // namespace kex::detail
