#pragma once

// Blocks from Kex's pools or an application's resource.

#include <memory>
#include <memory_resource>
#include <string>

#include "platform.hpp"
#include "pool.hpp"

namespace kex::detail::inline managed {

/// What a block is for. The same values take it and give it back.
struct Purchase {
  Space space;
  const std::shared_ptr<std::pmr::memory_resource>& resource;  ///< null for Kex's pool
  std::size_t bytes;
  const std::string& label;
};

/// Takes a block for first use on the stream with this id; that use must follow the events put in
/// `pending`. The pool gives up its cache rather than hold more than `ceiling` bytes.
Block take_block(const char* call, const Purchase& purchase, std::uint64_t stream,
                 std::size_t ceiling, Events& pending);

/// Does not wait: nobody else touches the block before `pending` has passed.
void give_block(const Purchase& purchase, Block block, Events pending);

/// Pins a pool's host block, if that has not been tried yet.
void pin(Block block);

/// Gives back what was only waiting for its work. Next to free when there is none.
void collect_blocks();

/// Shrinks the device pool's cache, until the pool holds at most `ceiling` bytes if it can.
void trim_device_pool(std::size_t ceiling);

/// What the space's pool holds for later arrays.
std::size_t cached_bytes(Space space);

/// "kex::forall: "a" needs 1.5 GiB on the device", the start of an OutOfMemory.
std::string describe_need(const char* call, const Purchase& purchase);

}  // namespace kex::detail::inline managed
