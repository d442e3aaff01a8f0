#pragma once

// The report, and the host's query. Neither needs Kokkos.

#include <cstddef>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <kex/error.hpp>

namespace kex {

/// What can run out.
enum class Limit : unsigned char {
  machine,        ///< the node's physical memory
  cgroup,         ///< one level of the process's control group
  numa,           ///< the NUMA nodes left by a cpuset or a bind policy
  address_space,  ///< RLIMIT_AS (ulimit -v); on Windows, the virtual address space
  data_segment,   ///< RLIMIT_DATA (ulimit -d)
  resident_set,   ///< RLIMIT_RSS, in which Slurm gives a step's allowance
  commit,         ///< Linux's strict overcommit; Windows's commit limit
  job,            ///< a Windows job object's limit on the job or on each process
  gpu,            ///< a GPU's memory
};

/// Who draws on a limit, and so what MemLimit::id holds.
enum class SharedBy : unsigned char {
  process,     ///< this process alone; no id
  node,        ///< every process on the node; no id
  cgroup,      ///< every process in or below the cgroup; the id is its folder
  numa_nodes,  ///< the users of those nodes; the id lists them, as in "0,1"
  job,         ///< a Slurm step, whose id is "JOB.STEP", or a Windows job, without one
  gpu,         ///< the users of the GPU; the id is its UUID
};

/// The enumerator's name.
std::string_view name_of(Limit limit);
std::string_view name_of(SharedBy shared_by);

/// One limit. Processes on one node share it if `kind`, `shared_by` and `id` agree, unless it is
/// the process's own.
struct MemLimit {
  Limit kind = Limit::machine;
  std::size_t headroom = 0;  ///< bytes that can be taken under it, Kex's margin already held back
  std::size_t capacity = 0;  ///< its size in bytes
  SharedBy shared_by = SharedBy::node;
  std::string id;

  friend bool operator==(const MemLimit&, const MemLimit&) = default;
};

/// The memory of one space at one moment.
struct MemInfo {
  /// Bytes that this process can still allocate and touch without being killed, stalled or
  /// refused, if nothing else changes: the least headroom in `limits`.
  std::size_t free = 0;
  std::size_t total = 0;              ///< the least capacity in `limits`
  Limit limited_by = Limit::machine;  ///< the kind of the limit that sets `free`
  std::vector<MemLimit> limits;       ///< every limit found
  /// For memory that lives on the host and migrates to a GPU: that GPU. It does not bound `free`.
  std::optional<MemLimit> device;
  std::size_t pool_unused = 0;     ///< bytes idle in the GPU's stream-ordered pool; not in `free`
  std::vector<std::string> notes;  ///< each fallback taken, and each place where a limit may hide
};

/// Prints a summary, a line for each limit with the one that binds marked, and the notes.
std::ostream& operator<<(std::ostream& out, const MemInfo& info);
std::ostream& operator<<(std::ostream& out, Limit limit);

/// The host's memory, for the calling thread's NUMA policy. Safe from any thread, after fork, and
/// without Kokkos::initialize. Throws Error when it cannot know.
MemInfo host_mem_info();

struct NumaNode {
  unsigned index = 0;  ///< as the operating system numbers it
  std::size_t free = 0;
  std::size_t total = 0;
  bool usable = false;      ///< the calling thread's host allocations may land here
  bool local = false;       ///< near the cores that the process may run on
  bool gpu_memory = false;  ///< a GPU's memory, which Kex does not count as the host's
};

/// The NUMA nodes that have memory; empty where the system shows none, as outside Linux.
std::vector<NumaNode> numa_nodes();

}  // namespace kex
