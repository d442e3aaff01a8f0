// The host's side of the platform.

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <mutex>
#include <new>
#include <sstream>

#include <kex/mem_info.hpp>
#include <kex/where.hpp>

#include "platform.hpp"
#include "pool.hpp"

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace kex::detail::inline managed {
namespace {

using HostExec = Kokkos::DefaultHostExecutionSpace;
using DeviceMemory = Kokkos::DefaultExecutionSpace::memory_space;

constexpr std::int64_t page = 4096;

std::align_val_t alignment_for(std::size_t bytes) {
  return std::align_val_t{bytes >= huge_page ? huge_page : page};
}

/// Calls `part(begin, end)` on pieces of [0, count), which threads share as they share a Kokkos
/// loop, so that pages land on the NUMA node that will use them.
template <class Part>
void share_out(const char* label, std::int64_t count, std::int64_t bytes, const Part& part) {
  if (bytes < std::int64_t{4} << 20) return part(0, count);
  const HostExec exec;
  const std::int64_t threads = exec.concurrency();
  const std::int64_t share = (count + threads - 1) / threads;
  Kokkos::parallel_for(label, Kokkos::RangePolicy<HostExec>(exec, 0, threads), [&](std::int64_t t) {
    part(std::min(t * share, count), std::min((t + 1) * share, count));
  });
  exec.fence(label);
}

bool read_switch(const char* name) {
  const char* text = std::getenv(name);
  std::string value = text ? text : "";
  for (char& c : value) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  if (value == "1" || value == "on" || value == "true" || value == "yes") return true;
  if (value.empty() || value == "0" || value == "off" || value == "false" || value == "no") {
    return false;
  }
  throw Error(std::string("kex: ") + name + " is \"" + value + "\"; set it to 1 or 0");
}

MemInfo info_on(Space space) {
  return space == Space::host ? mem_info<Kokkos::HostSpace>() : mem_info<DeviceMemory>();
}

}  // namespace

bool simulating() {
  static const bool on = !has_device && read_switch("KEX_SIMULATE_DEVICE");
  return on;
}

void fence_everything(const char* why) { Kokkos::fence(why); }

bool host_has_room(std::size_t bytes) {
  std::size_t free = 0, total = 0;
  return MemGetInfo<Kokkos::HostSpace>(&free, &total) || bytes <= free;
}

std::byte* allocate_on_host(std::size_t bytes) {
  // One at a time, or two threads would both count on the same free memory.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  if (!host_has_room(bytes)) return nullptr;
  // On huge pages, arrays that all started at one offset would compete for the same cache sets.
  static std::size_t turn = 0;
  const std::size_t shift = bytes >= huge_page ? ++turn * 5 % 32 * page : 0;
  auto* data =
      static_cast<std::byte*>(::operator new(shift + bytes, alignment_for(bytes), std::nothrow));
  if (!data) return nullptr;
#ifdef __linux__
  // Huge pages fault in and pin several times faster.
  if (bytes >= huge_page) madvise(data, shift + bytes, MADV_HUGEPAGE);
#endif
  data += shift;
  const auto size = static_cast<std::int64_t>(bytes);
  share_out("kex::ManagedArray::touch", (size + page - 1) / page, size,
            [&](std::int64_t begin, std::int64_t end) {
              for (std::int64_t i = begin; i < end; ++i) data[i * page] = std::byte{0};
            });
  return data;
}

void free_on_host(std::byte* data, std::size_t bytes) {
  const std::align_val_t alignment = alignment_for(bytes);
  const std::size_t shift =
      reinterpret_cast<std::uintptr_t>(data) % static_cast<std::size_t>(alignment);
  ::operator delete(data - shift, alignment);
}

void run_on_host(const Transfer& transfer) {
  share_out(transfer.from ? "kex::ManagedArray::copy" : "kex::ManagedArray::fill", transfer.bytes(),
            transfer.bytes(),
            [&](std::int64_t begin, std::int64_t end) { run_part(transfer, begin, end); });
}

std::size_t capacity_of(Space space) {
  try {
    return info_on(space).total;
  } catch (const Error&) {
    return 0;
  }
}

std::string report_on(Space space) {
  try {
    std::ostringstream text;
    text << info_on(space);
    return text.str();
  } catch (const Error& error) {
    return error.what();
  }
}

}  // namespace kex::detail::inline managed
