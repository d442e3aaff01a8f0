#pragma once

#include <vector>

#include "files.hpp"

namespace kex::detail {

/// A mount of cgroup v2, or of v1 with the memory controller.
struct CgroupMount {
  int version;
  std::string root;  ///< the cgroup shown at the mount point; "/" is empty
  std::string point;
  bool is_top;  ///< no cgroup lies above it; false inside most containers
};

struct CgroupMounts {
  std::vector<CgroupMount> mounts;
  std::string problem;  ///< why the mount table could not be read, if so
};

CgroupMounts read_cgroup_mounts(Files& files);

/// Adds the limit of each level, from the process's cgroup up to the mount point.
void add_cgroup_limits(MemInfo& info, Files& files, const CgroupMounts& table);

}  // namespace kex::detail
