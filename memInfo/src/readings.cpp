#include "readings.hpp"

#include <algorithm>

namespace kex::detail {

MemInfo gpu_report(const GpuReading& reading, const std::function<MemInfo()>& ask_host) {
  MemInfo info = reading.memory == GpuMemory::own ? MemInfo() : ask_host();
  MemLimit device{Limit::gpu, minus(reading.free, gpu_margin), reading.total, SharedBy::gpu,
                  std::string(reading.uuid)};
  if (reading.memory == GpuMemory::hosts) {
    info.device = std::move(device);
  } else {
    add_limit(info, std::move(device));
  }
  info.pool_unused = reading.pool_unused;
  return info;
}

std::string format_uuid(std::span<const char, 16> bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (i == 4 || i == 6 || i == 8 || i == 10) text += '-';
    const auto byte = static_cast<unsigned char>(bytes[i]);
    text += digits[byte / 16];
    text += digits[byte % 16];
  }
  return text;
}

MemInfo windows_report(const WindowsReading& reading) {
  MemInfo info;
  const auto& [physical, commit, address_space, process_limit, process_usage, job_limit, job_usage,
               job_peak] = reading;
  add_limit(info,
            {Limit::machine, touchable(physical.available), physical.total, SharedBy::node, {}});
  add_limit(info, {Limit::commit, touchable(commit.available), commit.total, SharedBy::node, {}});
  add_limit(info, {Limit::address_space,
                   mappable(address_space.available),
                   address_space.total,
                   SharedBy::process,
                   {}});
  if (process_limit != unlimited) {
    add_limit(info, {Limit::job,
                     touchable(minus(process_limit, process_usage)),
                     process_limit,
                     SharedBy::process,
                     {}});
  }
  if (job_limit != unlimited) {
    if (job_usage == 0)
      info.notes.emplace_back("the job's current use is unknown; its peak stands in");
    const std::size_t usage = std::max(job_usage == 0 ? job_peak : job_usage, process_usage);
    add_limit(info, {Limit::job, touchable(minus(job_limit, usage)), job_limit, SharedBy::job, {}});
  }
  return info;
}

}  // namespace kex::detail
