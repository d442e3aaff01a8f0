#include "topology.hpp"

#include <hwloc.h>

#include <cerrno>
#include <memory>
#include <system_error>

static_assert(HWLOC_API_VERSION >= 0x20100, "Kex needs hwloc 2.1 or later; set hwloc_ROOT to one");

namespace kex::detail {
namespace {

template <class Predicate>
NodeSet nodes_where(hwloc_topology_t topology, Predicate holds) {
  NodeSet nodes;
  hwloc_obj_t node = nullptr;
  while ((node = hwloc_get_next_obj_by_type(topology, HWLOC_OBJ_NUMANODE, node)) != nullptr) {
    if (node->os_index < nodes.size() && holds(*node)) nodes.set(node->os_index);
  }
  return nodes;
}

[[noreturn]] void fail(const char* what, int error) {
  cannot_know(std::string("hwloc cannot ") + what + " (" + std::generic_category().message(error) +
              ')');
}

}  // namespace

Topology::Topology() {
  if (hwloc_topology_init(&topology_) != 0) fail("start", errno);
  // The cpuset may widen later. The x86 component would move this thread from core to core.
  hwloc_topology_set_flags(topology_, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED);
  hwloc_topology_set_components(topology_, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "x86");
  hwloc_topology_set_cache_types_filter(topology_, HWLOC_TYPE_FILTER_KEEP_NONE);
  if (hwloc_topology_load(topology_) != 0) {
    const int error = errno;
    hwloc_topology_destroy(topology_);
    fail("load the topology", error);
  }
}

Topology::~Topology() { hwloc_topology_destroy(topology_); }

NodeSet Topology::gpu_memory(const NodeSet& nodes) const {
  const auto is_gpu = [](const hwloc_obj& node) {
    return node.subtype != nullptr && std::string_view(node.subtype) == "GPUMemory";
  };
  NodeSet gpu = nodes_where(topology_, is_gpu);
  // Depending on its version, hwloc marks a GPU's nodes or leaves them out. It also shows a single
  // node when /sys is hidden, and then knows of no GPU.
  if (hwloc_topology_is_thissystem(topology_) != 0 && Files().exists("/proc/driver/nvidia/gpus") &&
      Files().exists("/sys/devices/system/node")) {
    gpu |= ~nodes_where(topology_, [](const hwloc_obj&) { return true; });
  }
  return gpu & nodes;
}

NodeSet Topology::allowed() const {
  const hwloc_const_nodeset_t allowed = hwloc_topology_get_allowed_nodeset(topology_);
  return nodes_where(topology_, [&](const hwloc_obj& node) {
    return hwloc_bitmap_isset(allowed, node.os_index) != 0;
  });
}

NodeSet Topology::local() const {
  const std::unique_ptr<hwloc_bitmap_s, void (*)(hwloc_bitmap_t)> cores(hwloc_bitmap_alloc(),
                                                                        hwloc_bitmap_free);
  if (!cores || hwloc_get_cpubind(topology_, cores.get(), HWLOC_CPUBIND_PROCESS) != 0) {
    fail("read the process's cores", errno);
  }
  return nodes_where(topology_, [&](const hwloc_obj& node) {
    return hwloc_bitmap_intersects(node.cpuset, cores.get()) != 0;
  });
}

}  // namespace kex::detail
