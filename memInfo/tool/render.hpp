#pragma once

#include <string>
#include <vector>

#include <kex/host_mem_info.hpp>

namespace kex::tool {

struct SpaceReport {
  std::string name;
  std::optional<MemInfo> info;
  std::string error;  ///< why there is no `info`

  bool known() const { return info.has_value(); }
};

/// What kex-meminfo found at one moment.
struct Snapshot {
  std::string hostname;
  std::string rank;  ///< under Slurm; else empty
  std::vector<SpaceReport> spaces;
  std::vector<NumaNode> nodes;
  std::string nodes_error;
};

std::string as_table(const Snapshot& snapshot);

/// One line of valid JSON, whatever bytes the paths hold.
std::string as_json(const Snapshot& snapshot);

}  // namespace kex::tool
