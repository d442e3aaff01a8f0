#pragma once

#include "numa.hpp"

struct hwloc_topology;

namespace kex::detail {

/// What hwloc knows of the NUMA nodes. It holds no free memory, and is loaded once.
class Topology {
 public:
  /// Throws Error if hwloc fails.
  Topology();
  Topology(const Topology&) = delete;
  Topology& operator=(const Topology&) = delete;
  ~Topology();

  /// Those of `nodes` that are a GPU's memory, as on Grace Hopper.
  NodeSet gpu_memory(const NodeSet& nodes) const;
  /// The nodes that the cpuset allowed when the topology was loaded.
  NodeSet allowed() const;
  /// The nodes near the cores that the process may now run on.
  NodeSet local() const;

 private:
  hwloc_topology* topology_ = nullptr;
};

}  // namespace kex::detail
