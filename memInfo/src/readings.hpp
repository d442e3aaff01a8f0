#pragma once

// Turns what a GPU runtime or Windows says into a report. It builds on every system, so that it
// can be tested on injected values.

#include <functional>
#include <span>

#include "report.hpp"

namespace kex::detail {

/// How a GPU space's memory relates to the host's.
enum class GpuMemory : unsigned char {
  own,
  within_hosts,  ///< both figures bound it (MI300A)
  hosts,         ///< the host's figure alone does (managed memory, Tegra, GB10)
};

struct GpuReading {
  std::size_t free = 0;
  std::size_t total = 0;
  std::size_t pool_unused = 0;
  std::string_view uuid;
  GpuMemory memory = GpuMemory::own;
};

/// The driver refuses its last 33 MiB or so, and a kernel's first launch loads its code.
inline constexpr std::size_t gpu_margin = 64 * mib;

MemInfo gpu_report(const GpuReading& reading, const std::function<MemInfo()>& ask_host);

/// In the 8-4-4-4-12 form that nvidia-smi shows.
std::string format_uuid(std::span<const char, 16> bytes);

struct WindowsReading {
  struct Pool {
    std::size_t available = 0;
    std::size_t total = 0;
  };
  Pool physical;
  Pool commit;
  Pool address_space;
  std::size_t process_limit = unlimited;
  std::size_t process_usage = 0;
  std::size_t job_limit = unlimited;
  std::size_t job_usage = 0;  ///< 0 where Windows does not say
  std::size_t job_peak = 0;
};

MemInfo windows_report(const WindowsReading& reading);

}  // namespace kex::detail
