#pragma once

#include <cstddef>
#include <memory>
#include <memory_resource>
#include <optional>

namespace kex {

enum class Storage : unsigned char {
  mirrored,  ///< a host copy and a device copy
  unified,   ///< one allocation in Kokkos::SharedSpace, prefetched to the side that uses it
};

/// Where an array's memory comes from. A null resource stands for Kex's own pool.
///
/// The array keeps its resources alive, and gives memory back only when its pending work is done.
/// Kex calls resources one at a time. One that has no room throws std::bad_alloc. An array with one
/// copy uses `host` in a host-only build, and `device` with Storage::unified.
struct ArrayOptions {
  std::shared_ptr<std::pmr::memory_resource> host{};
  std::shared_ptr<std::pmr::memory_resource> device{};
  Storage storage = Storage::mirrored;
};

/// One side's memory, in bytes. Borrowed memory is not counted; unified memory is the device's.
struct MemoryUse {
  std::size_t current = 0;      ///< held by arrays
  std::size_t cached = 0;       ///< held by Kex's pool, for later arrays
  std::size_t peak = 0;         ///< the highest `current`
  std::size_t allocations = 0;  ///< calls to the system's allocator or an application's resource
};

struct Statistics {
  std::size_t bytes_to_device = 0;
  std::size_t bytes_to_host = 0;
  std::size_t evictions = 0;
  std::size_t streamed_calls = 0;  ///< entrywise calls that went through the device in chunks
  MemoryUse host;
  MemoryUse device;
};

/// The figures of all managed arrays in this process.
Statistics statistics();

/// Sets the counts to 0 and the peaks to the current use.
void reset_statistics();

/// Gives the pools' unused memory back to the system, after waiting for the work that touches it.
void release_cached_memory();

/// Limits the bytes that arrays hold on the device, and lets Kex evict idle arrays, least recently
/// used first, whenever the budget or the device is full. An entrywise call whose operands do not
/// fit is then streamed through the device. std::nullopt ends all three.
void set_device_budget(std::optional<std::size_t> bytes);

}  // namespace kex
