#pragma once

#include <bitset>
#include <vector>

#include "files.hpp"

namespace kex::detail {

/// NUMA nodes by the kernel's numbers, of which there are at most 1024.
using NodeSet = std::bitset<1024>;

/// What get_mempolicy says of a thread.
struct NodePolicy {
  NodeSet allowed;        ///< by the cpuset
  NodeSet bound;          ///< by MPOL_BIND; empty under any other policy
  bool relative = false;  ///< `bound` counts positions within `allowed`
};

/// The nodes on which the kernel may place the thread's pages.
NodeSet usable_nodes(const NodePolicy& policy);

/// Each node's index, free and total, from /proc/zoneinfo; `free` is before Kex's margin. Throws
/// Error if the file is unreadable or malformed.
std::vector<NumaNode> read_nodes(Files& files, std::size_t page_size);

/// Adds the limit of a process that may use only these nodes.
void add_numa_limit(MemInfo& info, Files& files, const NodeSet& usable, std::size_t page_size);

}  // namespace kex::detail
