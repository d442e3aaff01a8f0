#pragma once

// Trees of /proc and /sys files, as schedulers and containers lay them out.

#include <gmock/gmock.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>

#include "src/linux/limits.hpp"

namespace kex::test {

using detail::mib;
inline constexpr std::size_t gib = 1024 * mib;
inline const std::string top = "/sys/fs/cgroup";
inline const std::string v2_mount =
    "30 23 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw\n";

inline std::string line(std::string_view key, std::size_t value, std::string_view unit = "") {
  return std::string(key).append(std::to_string(value)).append(unit) + '\n';
}

struct Level {
  std::size_t limit = 0;  ///< 0: none
  std::size_t usage = 0;
  std::size_t cache = 0;
  std::size_t dirty = 0;
};

class Tree {
 public:
  Tree() : root_(testing::TempDir() + "kex-XXXXXX") {
    if (mkdtemp(root_.data()) == nullptr) throw Error("cannot make " + root_);
    meminfo(60 * gib, 64 * gib);
    put("/proc/sys/vm/overcommit_memory", "0\n");
    put("/proc/self/status",
        "Name:\tVmSize: 1 kB\nVmSize:\t  307200 kB\nVmRSS:\t   51200 kB\nVmData:\t  102400 kB\n");
    join("0::/\n", v2_mount);
    put(top + "/cgroup.controllers", "cpuset cpu memory\n");
  }
  Tree(const Tree&) = delete;
  Tree& operator=(const Tree&) = delete;
  ~Tree() { std::filesystem::remove_all(root_); }

  void put(const std::string& path, const std::string& text) {
    std::filesystem::create_directories(std::filesystem::path(root_ + path).parent_path());
    erase(path);  // ext4 would flush a file that is rewritten
    std::ofstream(root_ + path) << text;
    files[path] = text;
  }
  void erase(const std::string& path) const { std::filesystem::remove_all(root_ + path); }

  /// 1 GiB of what is available is the kernel's or unwritten, and MemFree is misleadingly high.
  void meminfo(std::size_t available, std::size_t total) {
    put("/proc/meminfo", line("MemTotal:  ", total / 1024, " kB") +
                             line("MemFree:   ", total / 1024, " kB") +
                             line("MemAvailable: ", available / 1024, " kB") +
                             "SwapFree: 99999999 kB\nDirty: 393216 kB\nWriteback: 131072 kB\n"
                             "KReclaimable: 524288 kB\nSReclaimable: 262144 kB\n"
                             "CommitLimit: 33554432 kB\nCommitted_AS: 25165824 kB\n");
  }

  void join(const std::string& cgroup, const std::string& mounts) {
    put("/proc/self/cgroup", cgroup);
    put("/proc/self/mountinfo", "23 1 8:1 / / rw - ext4 /dev/sda1 rw\n" + mounts);
  }

  void v2(const std::string& folder, const Level& level = {}) {
    put(folder + "/memory.max", level.limit == 0 ? "max\n" : line("", level.limit));
    put(folder + "/memory.high", "max\n");
    put(folder + "/memory.current", line("", level.usage));
    put(folder + "/memory.stat",
        line("file ", level.usage) + line("shmem ", level.usage - level.cache) +
            line("file_dirty ", level.dirty) + "file_writeback 0\ninactive_file 0\n" +
            line("active_file ", level.cache));
  }

  void v1(const std::string& folder, const Level& level = {}, std::size_t inherited = 0) {
    const std::size_t limit = level.limit == 0 ? 9223372036854771712U : level.limit;
    put(folder + "/memory.limit_in_bytes", line("", limit));
    put(folder + "/memory.usage_in_bytes", line("", level.usage));
    put(folder + "/memory.stat",
        line("cache ", level.usage) + "active_file 1\n" +
            line("hierarchical_memory_limit ", inherited == 0 ? limit : inherited) +
            line("total_dirty ", level.dirty) + "total_writeback 0\ntotal_active_file 0\n" +
            line("total_inactive_file ", level.cache));
  }

  /// Adds a zone whose reserve is 48 MiB.
  void zone(int node, std::size_t free, std::size_t cache, std::size_t managed) {
    const std::string heading = "Node " + std::to_string(node);
    std::string text = files["/proc/zoneinfo"] + heading + ", zone   Normal\n" +
                       line("  pages free     ", free / 4096) + "        high     8192\n" +
                       line("        managed  ", managed / 4096) +
                       "        protection: (0, 4096, 16)\n" +
                       line("      nr_zone_inactive_file ", cache / 4096) +
                       "      nr_zone_active_file 0\n      nr_zone_write_pending 0\n  pagesets\n";
    for (int cpu = 0; cpu < 40; ++cpu)
      text += line("    cpu: ", cpu) + "              high:     378\n";
    put("/proc/zoneinfo",
        text + heading + ", zone  Movable\n  pages free     0\n        managed  0\n");
  }

  MemInfo query() const {
    detail::Files reader(root_);
    return detail::linux_report(reader, detail::read_cgroup_mounts(reader), process);
  }

  detail::Process process;
  std::map<std::string, std::string> files;

 private:
  std::string root_;
};

inline const std::string slurm_job = top + "/system.slice/slurmstepd.scope/s8FZ2K";

inline void slurm_v2(Tree& tree) {
  tree.join("0::/system.slice/slurmstepd.scope/s8FZ2K/step_0/user/task_0\n", v2_mount);
  for (const char* folder : {"/../..", "/..", "/step_0", "/step_0/user", "/step_0/user/task_0"}) {
    tree.v2(std::filesystem::path(slurm_job + folder).lexically_normal().string(), {0, 100 * mib});
  }
  tree.v2(slurm_job, {4194304000, 2048086016, 1942446080});
}

inline void hybrid(Tree& tree) {
  tree.join("5:cpu,cpuacct:/\n4:hugetlb,memory:/slurm/job_7\n0::/user.slice\n",
            "31 23 0:27 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw\n"
            "32 23 0:28 / /sys/fs/cgroup/cpu rw - cgroup cgroup rw,cpu,cpuacct\n"
            "33 23 0:29 / /sys/fs/cgroup/memory rw shared:9 master:2 - cgroup cgroup "
            "rw,hugetlb,memory\n");
  tree.put(top + "/memory/cgroup.sane_behavior", "0\n");
  tree.v1(top + "/memory/slurm");
  tree.v1(top + "/memory/slurm/job_7", {2 * gib, gib, 512 * mib, 128 * mib});
}

inline void docker_v1(Tree& tree) {
  tree.join("4:memory:/docker/ab\n",
            "33 23 0:29 /docker/ab /sys/fs/cgroup/memory ro - cgroup cgroup rw,memory\n");
  tree.v1(top + "/memory", {gib, 256 * mib});
}

inline void docker_v2(Tree& tree) { tree.v2(top, {gib, 256 * mib}); }

inline void kubernetes(Tree& tree) {
  tree.join("0::/kubepods/pod1/cri:a\n", v2_mount);
  tree.v2(top + "/kubepods", {48 * gib, 2 * gib});
  tree.v2(top + "/kubepods/pod1", {1000 * mib, 900 * mib});
  tree.v2(top + "/kubepods/pod1/cri:a", {500 * mib, 50 * mib});
}

inline void systemd(Tree& tree) {
  tree.join("0::/user.slice/a\\x2db.scope/leaf\n", v2_mount);
  tree.v2(top + "/user.slice");
  tree.v2(top + "/user.slice/a\\x2db.scope", {4 * gib, gib});
  tree.put(top + "/user.slice/a\\x2db.scope/memory.high", line("", 2 * gib));
  tree.put(top + "/user.slice/a\\x2db.scope/leaf/cgroup.procs", "1\n");  // no controller here
}

inline void bound_to_a_node(Tree& tree) {
  tree.meminfo(1900 * gib, 2016 * gib);
  for (int node = 0; node < 4; ++node) tree.zone(node, 2300 * mib, 480 * gib, 504 * gib);
  tree.process.nodes = detail::NodeSet().set(2);
}

inline void strict_overcommit(Tree& tree) {
  tree.put("/proc/sys/vm/overcommit_memory", "2\n");
  tree.put("/proc/sys/vm/admin_reserve_kbytes", "8192\n");
  tree.put("/proc/sys/vm/user_reserve_kbytes", "131072\n");
}

}  // namespace kex::test
