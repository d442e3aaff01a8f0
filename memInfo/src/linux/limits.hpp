#pragma once

#include "cgroup.hpp"
#include "numa.hpp"

namespace kex::detail {

/// What system calls and the environment say of the process. All else comes from files.
struct Process {
  std::size_t page_size = 4096;
  std::size_t address_space_limit = unlimited;
  std::size_t data_limit = unlimited;
  std::size_t resident_limit = unlimited;
  std::string slurm_step;        ///< "JOB.STEP" under Slurm, else empty
  std::optional<NodeSet> nodes;  ///< the NUMA nodes it may use, unless that is all of them
};

/// Finds every limit on a Linux process. Throws Error when it cannot know.
MemInfo linux_report(Files& files, const CgroupMounts& mounts, const Process& process);

}  // namespace kex::detail
