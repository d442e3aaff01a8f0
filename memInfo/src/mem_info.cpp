#include <kex/mem_info.hpp>

#include <vector>

#include "readings.hpp"

namespace kex::detail {
namespace {

#ifdef KEX_HAS_GPU_RUNTIME
#ifdef KOKKOS_ENABLE_CUDA
using Properties = cudaDeviceProp;
constexpr GpuMemory integrated = GpuMemory::hosts;
#else
using Properties = hipDeviceProp_t;
constexpr GpuMemory integrated = GpuMemory::within_hosts;
#endif

struct Gpu {
  std::string uuid;
  GpuMemory memory;
  bool has_pools;
};

/// What never changes about each GPU. Reading it takes milliseconds, and makes no context.
const std::vector<Gpu>& gpus() {
  static const auto* const all = [] {
    int count = 0;
    gpu::check(KEX_GPU(GetDeviceCount)(&count), "counting the devices");
    std::vector<Gpu> found;
    for (int ordinal = 0; ordinal < count; ++ordinal) {
      Properties properties{};
      gpu::check(KEX_GPU(GetDeviceProperties)(&properties, ordinal), "describing the device");
      found.push_back({format_uuid(properties.uuid.bytes),
                       properties.integrated != 0 ? integrated : GpuMemory::own,
                       properties.memoryPoolsSupported != 0});
    }
    return new std::vector<Gpu>(std::move(found));
  }();
  return *all;
}

std::size_t pool_unused(int ordinal) {
  KEX_GPU(MemPool_t) pool{};
  std::uint64_t reserved = 0;
  std::uint64_t used = 0;
  const char* const what = "reading the device's memory pool";
  gpu::check(KEX_GPU(DeviceGetMemPool)(&pool, ordinal), what);
  gpu::check(KEX_GPU(MemPoolGetAttribute)(pool, KEX_GPU(MemPoolAttrReservedMemCurrent), &reserved),
             what);
  if (reserved == 0) return 0;
  gpu::check(KEX_GPU(MemPoolGetAttribute)(pool, KEX_GPU(MemPoolAttrUsedMemCurrent), &used), what);
  return minus(reserved, used);
}

MemInfo query_gpu(MemoryKind kind, int ordinal) {
  require_kokkos("kex::mem_info");
  if (ordinal == default_gpu) ordinal = gpu::device_of(gpu::Exec());
  const Gpu& facts = gpus().at(ordinal);
  GpuReading reading{.uuid = facts.uuid,
                     .memory = kind == MemoryKind::managed ? GpuMemory::hosts : facts.memory};
  const gpu::DeviceScope scope(ordinal);
  gpu::check(KEX_GPU(MemGetInfo)(&reading.free, &reading.total), "reading the device's memory");
  if (facts.has_pools) reading.pool_unused = pool_unused(ordinal);
  return gpu_report(reading, host_mem_info);
}
#endif

}  // namespace

MemInfo query([[maybe_unused]] MemoryKind kind, [[maybe_unused]] int ordinal) {
#ifdef KEX_HAS_GPU_RUNTIME
  if (kind != MemoryKind::host) return query_gpu(kind, ordinal);
#endif
  return host_mem_info();
}

std::error_code query(MemoryKind kind, std::size_t* free, std::size_t* total) noexcept {
  if (free != nullptr) *free = 0;
  if (total != nullptr) *total = 0;
  if (free == nullptr || total == nullptr) return make_error_code(std::errc::invalid_argument);
  try {
    const MemInfo info = query(kind);
    *free = info.free;
    *total = info.total;
    return {};
  } catch (const std::bad_alloc&) {
    return make_error_code(std::errc::not_enough_memory);
  } catch (...) {
    return make_error_code(std::errc::io_error);
  }
}

}  // namespace kex::detail
