#include "limits.hpp"

#include <sys/sysinfo.h>

#include <algorithm>

#include "slurm.hpp"

namespace kex::detail {
namespace {

std::size_t require_kb(const Files& files, std::string_view text, std::string_view key) {
  const auto bytes = kb_field(text, key);
  if (!bytes) cannot_know(files.problem().append(": it has no valid line ").append(key));
  return *bytes;
}

void add_machine(MemInfo& info, std::size_t room, std::size_t total) {
  add_limit(info, {Limit::machine, touchable(room), total, SharedBy::node, {}});
}

void add_machine_limit(MemInfo& info, Files& files) {
  const auto text = files.read("/proc/meminfo");
  if (!text) {
    struct sysinfo system{};
    if (::sysinfo(&system) != 0) cannot_know(files.problem());
    info.notes.push_back(
        files.problem() +
        "; sysinfo's free memory stands in, which ignores file cache and the kernel's reserves");
    return add_machine(info, times(system.freeram, system.mem_unit),
                       times(system.totalram, system.mem_unit));
  }
  const std::size_t total = require_kb(files, *text, "MemTotal:");
  // MemAvailable counts cache that is not yet written, but the kernel kills sooner than wait for a
  // slow disk.
  const std::size_t unwritten =
      plus(require_kb(files, *text, "Dirty:"), require_kb(files, *text, "Writeback:"));
  const std::size_t available = minus(require_kb(files, *text, "MemAvailable:"), unwritten);
  // It also counts the kernel's "reclaimable" memory, which may be pinned.
  auto kernel = kb_field(*text, "KReclaimable:");
  if (!kernel) {
    kernel = kb_field(*text, "SReclaimable:");
    info.notes.emplace_back(kernel
                                ? "/proc/meminfo has no KReclaimable; SReclaimable stands in"
                                : "/proc/meminfo has no KReclaimable; kernel caches count as free");
  }
  add_machine(info, minus(available, kernel.value_or(0)), total);
}

std::size_t own_usage(Files& files, std::string_view key) {
  return require_kb(files, files.require("/proc/self/status"), key);
}

void add_commit_limit(MemInfo& info, Files& files) {
  const auto mode = files.read("/proc/sys/vm/overcommit_memory");
  if (mode == "0\n" || mode == "1\n") return;
  if (mode != "2\n")
    return info.notes.push_back(files.problem() + "; strict overcommit is taken to be off");

  const std::string_view text = files.require("/proc/meminfo");
  const std::size_t limit = require_kb(files, text, "CommitLimit:");
  std::size_t room = minus(limit, require_kb(files, text, "Committed_AS:"));
  room = minus(room, times(files.require_number("/proc/sys/vm/admin_reserve_kbytes"), 1024));
  // The user's reserve grows with the process, so take it at the size that the process would reach.
  const std::size_t most = times(files.require_number("/proc/sys/vm/user_reserve_kbytes"), 1024);
  room = minus(room, std::min(most, plus(own_usage(files, "VmSize:"), room) / 32));
  add_limit(info, {Limit::commit, touchable(room), limit, SharedBy::node, {}});
}

void add_mapping_limits(MemInfo& info, Files& files, const Process& process) {
  if (process.address_space_limit == unlimited && process.data_limit == unlimited) return;
  const std::string_view status = files.require("/proc/self/status");
  const auto add = [&](Limit kind, std::size_t limit, std::string_view key) {
    if (limit == unlimited) return;
    add_limit(info, {kind,
                     mappable(minus(limit, require_kb(files, status, key))),
                     limit,
                     SharedBy::process,
                     {}});
  };
  add(Limit::address_space, process.address_space_limit, "VmSize:");
  add(Limit::data_segment, process.data_limit, "VmData:");
}

/// Linux ignores RLIMIT_RSS, but Slurm puts a step's allowance there and may kill by polling.
void add_step_limit(MemInfo& info, Files& files, const Process& process) {
  const std::size_t limit = process.resident_limit;
  if (limit == unlimited) return;
  if (process.slurm_step.empty()) {
    info.notes.emplace_back("ulimit -m is set, but outside Slurm nothing enforces it");
    return;
  }
  const auto enforces = [&](const MemLimit& other) {
    return other.kind == Limit::cgroup && other.capacity <= limit;
  };
  if (std::ranges::any_of(info.limits, enforces)) return;

  const auto pages = step_resident_pages(files);
  if (!pages)
    info.notes.emplace_back(
        "no slurmstepd is in sight; what the step's other tasks use is not counted");
  const std::size_t usage = pages ? times(*pages, process.page_size) : own_usage(files, "VmRSS:");
  add_limit(info, {Limit::resident_set, touchable(minus(limit, usage)), limit, SharedBy::job,
                   process.slurm_step});
}

}  // namespace

MemInfo linux_report(Files& files, const CgroupMounts& mounts, const Process& process) {
  MemInfo info;
  info.limits.reserve(4);
  add_machine_limit(info, files);
  add_cgroup_limits(info, files, mounts);
  if (process.nodes) add_numa_limit(info, files, *process.nodes, process.page_size);
  add_commit_limit(info, files);
  add_step_limit(info, files, process);
  add_mapping_limits(info, files, process);
  return info;
}

}  // namespace kex::detail
