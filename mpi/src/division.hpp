#pragma once

// Divides a node's memory among its ranks. Plain values in, plain values out.

#include <span>
#include <vector>

#include <kex/mpi/mem_share.hpp>

namespace kex::detail {

/// One rank's limits, with ids that mean the same to every rank of the node.
using RankLimits = std::vector<MemLimit>;

/// The share of `node[self]`, whose report is `own`, less the figures over the communicator.
///
/// The division is max-min fair: ranks get equal parts of each limit, and what one cannot use
/// because another limit holds it back goes to the rest.
mpi::MemShare divide(const MemInfo& own, std::span<const RankLimits> node, std::size_t self);

}  // namespace kex::detail
