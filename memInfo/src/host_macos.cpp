#include <mach/mach.h>
#include <sys/sysctl.h>

#include <cstdint>

#include "report.hpp"

namespace kex {

MemInfo host_mem_info() {
  std::uint64_t total = 0;
  std::size_t size = sizeof total;
  if (sysctlbyname("hw.memsize", &total, &size, nullptr, 0) != 0) {
    detail::cannot_know("sysctl hw.memsize failed");
  }

  vm_statistics64_data_t pages{};
  mach_msg_type_number_t count = HOST_VM_INFO64_COUNT;
  const mach_port_t port = mach_host_self();
  const kern_return_t status =
      host_statistics64(port, HOST_VM_INFO64, reinterpret_cast<host_info64_t>(&pages), &count);
  mach_port_deallocate(mach_task_self(), port);
  if (status != KERN_SUCCESS) detail::cannot_know("host_statistics64 failed");

  const std::size_t room =
      (std::size_t{pages.free_count} + pages.inactive_count) * vm_kernel_page_size;
  MemInfo info;
  detail::add_limit(info, {Limit::machine, detail::touchable(room), total, SharedBy::node, {}});
  return info;
}

std::vector<NumaNode> numa_nodes() { return {}; }

}  // namespace kex
