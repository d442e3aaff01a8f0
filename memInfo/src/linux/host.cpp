// Asks the running kernel about this process, and keeps what does not change.

#include <linux/mempolicy.h>
#include <pthread.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <bit>
#include <climits>
#include <cstdlib>
#include <mutex>

#include "limits.hpp"
#include "topology.hpp"

namespace kex {
namespace detail {
namespace {

struct Machine {
  Machine() {
    Files files;
    mounts = read_cgroup_mounts(files);
    // A lack of descriptors passes, and must not be remembered as a machine without cgroups.
    if (!mounts.problem.empty() && !files.missing()) cannot_know(mounts.problem);
    if (!files.exists("/proc/zoneinfo")) return;
    for (const NumaNode& node : read_nodes(files, page_size)) nodes.set(node.index);
    // One node restricts nothing, so most machines never wait for hwloc.
    if (nodes.count() < 2) return;
    topology.emplace();
    gpu_memory = topology->gpu_memory(nodes);
  }

  std::size_t page_size = static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
  CgroupMounts mounts;
  NodeSet nodes;  ///< those with memory
  NodeSet gpu_memory;
  std::optional<Topology> topology;
};

// fork waits for this lock, so a child never inherits a half-made Machine or a lock of hwloc's.
// A function's static would leave the child waiting for a thread that it does not have.
constinit std::mutex machine_mutex;
[[maybe_unused]] const int fork_handlers = ::pthread_atfork(
    [] { machine_mutex.lock(); }, [] { machine_mutex.unlock(); }, [] { machine_mutex.unlock(); });

/// Never destroyed, so that destructors of statics can still ask.
const Machine& machine() {
  static constinit const Machine* loaded = nullptr;
  const std::scoped_lock lock(machine_mutex);
  if (loaded == nullptr) loaded = new Machine;
  return *loaded;
}

/// glibc has no get_mempolicy, and hwloc reports a mere preference as a binding.
std::optional<NodeSet> policy_nodes(int* mode, unsigned long flags) {
  constexpr std::size_t word_bits = sizeof(unsigned long) * CHAR_BIT;
  std::array<unsigned long, NodeSet().size() / word_bits> words{};
  if (::syscall(SYS_get_mempolicy, mode, words.data(), NodeSet().size() + 1, nullptr, flags) != 0) {
    return std::nullopt;
  }
  NodeSet nodes;
  for (std::size_t i = 0; i < words.size(); ++i) {
    for (unsigned long word = words[i]; word != 0; word &= word - 1) {
      nodes.set(i * word_bits + std::countr_zero(word));
    }
  }
  return nodes;
}

struct HostNodes {
  NodeSet usable;
  std::string_view note;
};

HostNodes host_nodes(const Machine& known) {
  if (known.nodes.none()) return {{}, "/proc/zoneinfo is missing; NUMA limits may be hidden"};
  if (!known.topology) return {known.nodes, {}};
  int mode = 0;
  const auto allowed = policy_nodes(nullptr, MPOL_F_MEMS_ALLOWED);
  const auto bound = policy_nodes(&mode, 0);
  if (!allowed || !bound) {
    return {known.topology->allowed() & known.nodes & ~known.gpu_memory,
            "get_mempolicy is refused; the cpuset at the first query stands in, and a bind policy "
            "may be hidden"};
  }
  const bool binds = (mode & ~MPOL_MODE_FLAGS) == MPOL_BIND;
  const NodeSet usable = known.nodes & usable_nodes({*allowed, binds ? *bound : NodeSet(),
                                                     (mode & MPOL_F_RELATIVE_NODES) != 0});
  // A process bound to GPU memory alone has asked for it.
  const NodeSet ordinary = usable & ~known.gpu_memory;
  return {ordinary.any() ? ordinary : usable, {}};
}

std::size_t soft_limit(int resource) {
  rlimit limit{};
  if (::getrlimit(resource, &limit) != 0) cannot_know("getrlimit failed");
  // Linux reads a soft data limit of 0 as the hard one, for Valgrind's sake.
  const rlim_t value =
      resource == RLIMIT_DATA && limit.rlim_cur == 0 ? limit.rlim_max : limit.rlim_cur;
  return value == RLIM_INFINITY ? unlimited : value;
}

std::string slurm_step() {
  const char* const job = std::getenv("SLURM_JOB_ID");
  if (job == nullptr) return {};
  const char* const step = std::getenv("SLURM_STEP_ID");
  return std::string(job) + '.' + (step != nullptr ? step : "batch");
}

}  // namespace
}  // namespace detail

MemInfo host_mem_info() {
  using namespace detail;
  const Machine& known = machine();
  const auto [usable, note] = host_nodes(known);
  Process process;
  process.page_size = known.page_size;
  process.address_space_limit = soft_limit(RLIMIT_AS);
  process.data_limit = soft_limit(RLIMIT_DATA);
  process.resident_limit = soft_limit(RLIMIT_RSS);
  if (process.resident_limit != unlimited) process.slurm_step = slurm_step();
  if (usable != known.nodes) process.nodes = usable;

  Files files;
  MemInfo info = linux_report(files, known.mounts, process);
  if (!note.empty()) info.notes.emplace_back(note);
  return info;
}

std::vector<NumaNode> numa_nodes() {
  using namespace detail;
  const Machine& known = machine();
  if (known.nodes.none()) return {};
  const NodeSet usable = host_nodes(known).usable;
  const NodeSet local = known.topology ? known.topology->local() : known.nodes;
  Files files;
  std::vector<NumaNode> nodes = read_nodes(files, known.page_size);
  for (NumaNode& node : nodes) {
    node.free = touchable(node.free);
    node.usable = usable[node.index];
    node.local = local[node.index];
    node.gpu_memory = known.gpu_memory[node.index];
  }
  return nodes;
}

}  // namespace kex
