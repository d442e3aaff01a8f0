#include <windows.h>
// psapi.h needs windows.h first.
#include <psapi.h>

#include <system_error>

#include "readings.hpp"

namespace kex {
namespace {

void check(BOOL succeeded, const char* call) {
  if (succeeded) return;
  const auto code = static_cast<int>(GetLastError());
  detail::cannot_know(std::string(call) + " failed: " + std::system_category().message(code));
}

void read_job(detail::WindowsReading& reading) {
  BOOL in_job = FALSE;
  check(IsProcessInJob(GetCurrentProcess(), nullptr, &in_job), "IsProcessInJob");
  if (!in_job) return;

  JOBOBJECT_EXTENDED_LIMIT_INFORMATION job{};
  check(QueryInformationJobObject(nullptr, JobObjectExtendedLimitInformation, &job, sizeof job,
                                  nullptr),
        "QueryInformationJobObject");
  const DWORD flags = job.BasicLimitInformation.LimitFlags;
  if (flags & JOB_OBJECT_LIMIT_PROCESS_MEMORY) reading.process_limit = job.ProcessMemoryLimit;
  if (flags & JOB_OBJECT_LIMIT_JOB_MEMORY) reading.job_limit = job.JobMemoryLimit;
  reading.job_peak = job.PeakJobMemoryUsed;

  JOBOBJECT_LIMIT_VIOLATION_INFORMATION now{};
  if (QueryInformationJobObject(nullptr, JobObjectLimitViolationInformation, &now, sizeof now,
                                nullptr)) {
    reading.job_usage = now.JobMemory;
  }
  PROCESS_MEMORY_COUNTERS process{};
  check(GetProcessMemoryInfo(GetCurrentProcess(), &process, sizeof process),
        "GetProcessMemoryInfo");
  reading.process_usage = process.PagefileUsage;
}

}  // namespace

MemInfo host_mem_info() {
  MEMORYSTATUSEX status{};
  status.dwLength = sizeof status;
  check(GlobalMemoryStatusEx(&status), "GlobalMemoryStatusEx");
  detail::WindowsReading reading{.physical = {status.ullAvailPhys, status.ullTotalPhys},
                                 .commit = {status.ullAvailPageFile, status.ullTotalPageFile},
                                 .address_space = {status.ullAvailVirtual, status.ullTotalVirtual}};
  read_job(reading);
  return detail::windows_report(reading);
}

std::vector<NumaNode> numa_nodes() { return {}; }

}  // namespace kex
