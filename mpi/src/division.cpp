#include "division.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <sstream>
#include <tuple>

#include "readings.hpp"

namespace kex::detail {
namespace {

/// One limit, and the ranks that draw on it.
struct Pool {
  MemLimit limit;
  std::set<std::size_t> ranks;

  /// A rank's reading holds back one margin, and every rank needs its own.
  std::size_t room() const {
    const std::size_t margin = limit.kind == Limit::gpu ? gpu_margin : host_margin;
    return minus(limit.headroom, times(ranks.size() - 1, margin));
  }

  std::size_t taken(std::span<const std::size_t> shares) const {
    std::size_t sum = 0;
    for (const std::size_t rank : ranks) sum += shares[rank];
    return sum;
  }
};

using Key = std::tuple<Limit, SharedBy, std::string>;
using Pools = std::map<Key, Pool>;

Key key_of(const MemLimit& limit, std::size_t rank) {
  return {limit.kind, limit.shared_by,
          limit.shared_by == SharedBy::process ? std::to_string(rank) : limit.id};
}

/// Whether two lists of NUMA nodes have one in common.
bool intersect(const std::string& first, const std::string& second) {
  const std::string delimited = ',' + second + ',';
  std::istringstream list(first);
  for (std::string node; std::getline(list, node, ',');) {
    if (delimited.find(',' + node + ',') != std::string::npos) return true;
  }
  return false;
}

/// A rank that is free to use any of those nodes may fill them with all that it has, and leave a
/// rank that is bound to them with nowhere to go.
bool may_fill(const RankLimits& limits, const std::string& nodes) {
  const auto binding = std::ranges::find(limits, Limit::numa, &MemLimit::kind);
  if (binding != limits.end()) return intersect(binding->id, nodes);
  return std::ranges::count(limits, Limit::machine, &MemLimit::kind) > 0;
}

Pools pools_of(std::span<const RankLimits> node) {
  Pools pools;
  for (std::size_t rank = 0; rank < node.size(); ++rank) {
    for (const MemLimit& limit : node[rank]) {
      Pool& pool = pools.try_emplace(key_of(limit, rank), Pool{limit, {}}).first->second;
      // The ranks read at slightly different moments.
      pool.limit.headroom = std::min(pool.limit.headroom, limit.headroom);
      pool.limit.capacity = std::min(pool.limit.capacity, limit.capacity);
      pool.ranks.insert(rank);
    }
  }
  for (auto& [key, pool] : pools) {
    if (pool.limit.kind != Limit::numa) continue;
    for (std::size_t rank = 0; rank < node.size(); ++rank) {
      if (may_fill(node[rank], pool.limit.id)) pool.ranks.insert(rank);
    }
  }
  return pools;
}

/// Raises all shares together. When a pool is used up, the shares of its ranks stay where they are.
std::vector<std::size_t> fair_shares(const Pools& pools, std::size_t ranks) {
  std::vector<std::size_t> shares(ranks);  // 0 until it is settled
  std::vector<bool> settled(ranks);
  const auto is_open = [&](std::size_t rank) { return !settled[rank]; };
  while (true) {
    const Pool* tightest = nullptr;
    std::size_t level = 0;
    for (const auto& [key, pool] : pools) {
      const auto open = static_cast<std::size_t>(std::ranges::count_if(pool.ranks, is_open));
      if (open == 0) continue;
      const std::size_t part = (pool.room() - pool.taken(shares)) / open;
      if (tightest == nullptr || part < level) std::tie(tightest, level) = std::pair(&pool, part);
    }
    if (tightest == nullptr) return shares;
    for (const std::size_t rank : tightest->ranks) {
      if (is_open(rank)) shares[rank] = level;
      settled[rank] = true;
    }
  }
}

}  // namespace

mpi::MemShare divide(const MemInfo& own, std::span<const RankLimits> node, std::size_t self) {
  const Pools pools = pools_of(node);
  const std::vector<std::size_t> shares = fair_shares(pools, node.size());

  mpi::MemShare share;
  static_cast<MemInfo&>(share) = own;
  share.limits.clear();
  // A rank's part of a figure is its share, and an equal part of what no rank has been given.
  const auto add = [&](MemLimit limit, const Pool& pool) {
    const std::size_t taken = pool.taken(shares);
    limit.headroom = shares[self] + (pool.room() - taken) / pool.ranks.size();
    limit.capacity = shares[self] + minus(pool.limit.capacity, taken) / pool.ranks.size();
    if (share.limits.empty() || limit.headroom < share.free) {
      share.sharers = static_cast<int>(pool.ranks.size());
    }
    add_limit(share, std::move(limit));
  };
  std::set<Key> listed;
  for (std::size_t i = 0; i < own.limits.size(); ++i) {
    add(own.limits[i], pools.at(*listed.insert(key_of(node[self][i], self)).first));
  }
  for (const auto& [key, pool] : pools) {
    if (pool.ranks.contains(self) && !listed.contains(key)) add(pool.limit, pool);
  }
  return share;
}

}  // namespace kex::detail
