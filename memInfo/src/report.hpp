#pragma once

#include <cstddef>
#include <limits>

#include <kex/host_mem_info.hpp>

namespace kex::detail {

inline constexpr std::size_t mib = std::size_t{1} << 20;
inline constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

// Counters are read at different moments, so any difference may be negative.
constexpr std::size_t minus(std::size_t a, std::size_t b) { return a > b ? a - b : 0; }
constexpr std::size_t plus(std::size_t a, std::size_t b) {
  return a > unlimited - b ? unlimited : a + b;
}
constexpr std::size_t times(std::size_t a, std::size_t b) {
  return b != 0 && a > unlimited / b ? unlimited : a * b;
}

/// What can be taken of `room` bytes of address space: allocators add headers and alignment.
constexpr std::size_t mappable(std::size_t room) { return minus(room, mib); }

/// The kernel's counters lag, and a process has small needs beside its arrays.
inline constexpr std::size_t host_margin = 8 * mib;

/// What can be taken of `room` bytes of physical memory: page tables come out of it too.
constexpr std::size_t touchable(std::size_t room) { return minus(room, room / 512 + host_margin); }

/// Lists a limit, and lowers `free` and `total` to it.
void add_limit(MemInfo& info, MemLimit limit);

/// Throws Error for a query that cannot know its answer.
[[noreturn]] void cannot_know(const std::string& reason);

}  // namespace kex::detail
