// Memory, copies and streams of CUDA and HIP.

#include <Kokkos_Macros.hpp>

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)
#include <algorithm>
#include <deque>
#include <limits>
#include <mutex>

#include <kex/detail/gpu_runtime.hpp>

#include "platform.hpp"

namespace kex::detail::inline managed {
namespace {

#ifdef KOKKOS_ENABLE_CUDA
using Attributes = cudaPointerAttributes;
#else
using Attributes = hipPointerAttribute_t;
#endif

using gpu::stream_of;
using gpu::worked;

/// All zeros for memory that the runtime does not know.
Attributes attributes_of(const void* data) {
  Attributes attributes{};
  return worked(KEX_GPU(PointerGetAttributes)(&attributes, data)) ? attributes : Attributes{};
}

/// Whether a kernel reaches this memory at this very address.
bool mapped(const void* data) { return attributes_of(data).devicePointer == data; }

/// A Transfer in words, with the row as loop 0.
struct Scatter {
  int loops;
  std::int64_t counts[max_rank + 1], to[max_rank + 1], from[max_rank + 1];
};

template <class Word>
__global__ void kex_scatter(Word* to, const Word* from, Scatter plan, std::int64_t words) {
  for (std::int64_t word = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x; word < words;
       word += std::int64_t{gridDim.x} * blockDim.x) {
    std::int64_t rest = word, to_offset = 0, from_offset = 0;
#pragma unroll
    for (int loop = 0; loop <= max_rank; ++loop) {
      if (loop >= plan.loops) break;
      const std::int64_t index = rest % plan.counts[loop];
      rest /= plan.counts[loop];
      to_offset += index * plan.to[loop];
      from_offset += index * plan.from[loop];
    }
    to[to_offset] = from ? from[from_offset] : Word{};
  }
}

template <class Word>
void scatter_as(const WorkStream& stream, const Transfer& transfer) {
  constexpr std::int64_t size = sizeof(Word), block = 256;
  Scatter plan{transfer.loops + 1, {transfer.row_bytes / size}, {1}, {1}};
  for (int loop = 0; loop < transfer.loops; ++loop) {
    plan.counts[loop + 1] = transfer.counts[loop];
    plan.to[loop + 1] = transfer.to_pitches[loop] / size;
    plan.from[loop + 1] = transfer.from_pitches[loop] / size;
  }
  const std::int64_t words = transfer.bytes() / size;
  const auto grid = static_cast<unsigned>(std::min<std::int64_t>((words - 1) / block + 1, 1024));
  kex_scatter<<<grid, block, 0, stream_of(stream)>>>(reinterpret_cast<Word*>(transfer.to),
                                                     reinterpret_cast<const Word*>(transfer.from),
                                                     plan, words);
  gpu::check(KEX_GPU(GetLastError)(), "starting a strided copy");
}

void scatter(const WorkStream& stream, const Transfer& transfer) {
  auto bits = reinterpret_cast<std::intptr_t>(transfer.to) |
              reinterpret_cast<std::intptr_t>(transfer.from) | transfer.row_bytes;
  for (int loop = 0; loop < transfer.loops; ++loop) {
    bits |= transfer.to_pitches[loop] | transfer.from_pitches[loop];
  }
  if (bits % 8 == 0) return scatter_as<std::uint64_t>(stream, transfer);
  if (bits % 4 == 0) return scatter_as<std::uint32_t>(stream, transfer);
  scatter_as<std::uint8_t>(stream, transfer);
}

/// The copy engines are slow on short rows, and need a call for each plane.
bool suits_a_kernel(const Transfer& transfer) {
  if (transfer.loops == 0) return false;
  const bool small_planes = transfer.loops > 1 && transfer.row_bytes * transfer.counts[0] < 1 << 18;
  return (transfer.row_bytes < 256 || small_planes) && mapped(transfer.to) &&
         (!transfer.from || mapped(transfer.from));
}

void use_copy_engine(const WorkStream& stream, const Transfer& transfer) {
  const std::int64_t to_pitch = transfer.to_pitches[0], from_pitch = transfer.from_pitches[0];
  const bool planes =
      transfer.loops > 0 && std::max(to_pitch, from_pitch) <= std::numeric_limits<int>::max();
  const std::int64_t height = planes ? transfer.counts[0] : 1, width = transfer.row_bytes;
  const auto any_way = KEX_GPU(MemcpyDefault);
  for (std::int64_t first = 0; first < transfer.rows(); first += height) {
    const Transfer row = transfer.row(first);
    gpu::Status status{};
    if (row.from) {
      status = planes ? KEX_GPU(Memcpy2DAsync)(row.to, to_pitch, row.from, from_pitch, width,
                                               height, any_way, stream_of(stream))
                      : KEX_GPU(MemcpyAsync)(row.to, row.from, width, any_way, stream_of(stream));
    } else {
      status = planes
                   ? KEX_GPU(Memset2DAsync)(row.to, to_pitch, 0, width, height, stream_of(stream))
                   : KEX_GPU(MemsetAsync)(row.to, 0, width, stream_of(stream));
    }
    gpu::check(status, "starting a copy");
  }
}

/// Kex's own streams that are not lent out, least recently used first.
struct Couriers {
  static constexpr std::size_t most = 16;
  std::mutex mutex;
  std::deque<std::pair<WorkStream, EventPtr>> resting;
};

Couriers& couriers() {
  static auto* const all = new Couriers;
  return *all;
}

}  // namespace

int own_gpu() {
  static const int device = Kokkos::device_id();
  return device;
}

std::byte* allocate_on_device(Space space, std::size_t bytes) {
  const gpu::DeviceScope scope(own_gpu());
  void* data = nullptr;
  if (space == Space::unified) {
    // The runtime would grant more than there is, and then thrash.
    std::size_t free = 0, total = 0;
    gpu::check(KEX_GPU(MemGetInfo)(&free, &total), "reading the device's free memory");
    if (bytes > free) return nullptr;
  }
  const gpu::Status status = space == Space::unified ? KEX_GPU(MallocManaged)(&data, bytes)
                                                     : KEX_GPU(Malloc)(&data, bytes);
  if (status != KEX_GPU(ErrorMemoryAllocation)) gpu::check(status, "allocating on the device");
  return worked(status) ? static_cast<std::byte*>(data) : nullptr;
}

void free_on_device(std::byte* data, std::size_t) {
  const gpu::DeviceScope scope(own_gpu());
  gpu::check(KEX_GPU(Free)(data), "freeing device memory");
}

bool reachable(Side side, const void* data) {
  const gpu::DeviceScope scope(own_gpu());
  const Attributes attributes = attributes_of(data);
  const bool in_a_gpu = attributes.type == KEX_GPU(MemoryTypeDevice);
  if (side == Side::host) return !in_a_gpu;
  return attributes.type == KEX_GPU(MemoryTypeManaged) ||
         (in_a_gpu && attributes.device == own_gpu());
}

bool pin_pages(std::byte* data, std::size_t bytes) {
  const gpu::DeviceScope scope(own_gpu());
  return worked(KEX_GPU(HostRegister)(data, bytes,
                                      KEX_GPU(HostRegisterPortable) | KEX_GPU(HostRegisterMapped)));
}

void unpin_pages(std::byte* data) {
  const gpu::DeviceScope scope(own_gpu());
  gpu::check(KEX_GPU(HostUnregister)(data), "unpinning host memory");
}

void enqueue(const WorkStream& stream, const Transfer& transfer) {
  if (stream.gpu < 0) return stream.submit([transfer] { run_on_host(transfer); });
  const gpu::DeviceScope scope(stream.gpu);
  suits_a_kernel(transfer) ? scatter(stream, transfer) : use_copy_engine(stream, transfer);
}

// Not every GPU can do these two, and the data is right without them.

void attach(const WorkStream& stream, std::byte* data, bool alone) {
  const gpu::DeviceScope scope(own_gpu());
  const bool single = alone && stream.handle != nullptr;  // the null stream cannot own memory
  worked(KEX_GPU(StreamAttachMemAsync)(
      stream_of(stream), data, 0, single ? KEX_GPU(MemAttachSingle) : KEX_GPU(MemAttachGlobal)));
}

void migrate(const WorkStream& stream, std::byte* data, std::size_t bytes, Side to) {
  const gpu::DeviceScope scope(own_gpu());
#if defined(KOKKOS_ENABLE_CUDA) && CUDART_VERSION >= 13000
  const cudaMemLocation location{
      to == Side::host ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, own_gpu()};
  worked(cudaMemPrefetchAsync(data, bytes, location, 0, stream_of(stream)));
#else
  const int location = to == Side::host ? KEX_GPU(CpuDeviceId) : own_gpu();
  worked(KEX_GPU(MemPrefetchAsync)(data, bytes, location, stream_of(stream)));
#endif
}

Courier::Courier() {
  {
    auto& [mutex, resting] = couriers();
    const std::scoped_lock lock(mutex);
    auto idle = std::ranges::find_if(
        resting, [](const auto& courier) { return !courier.second || courier.second->done(); });
    if (idle == resting.end() && resting.size() >= Couriers::most) idle = resting.begin();
    if (idle != resting.end()) {
      std::tie(stream_, last_) = std::move(*idle);
      resting.erase(idle);
      return;
    }
  }
  const gpu::DeviceScope scope(own_gpu());
  gpu::Stream stream{};
  gpu::check(KEX_GPU(StreamCreateWithFlags)(&stream, KEX_GPU(StreamNonBlocking)),
             "creating a stream");
  stream_ = gpu_stream(stream, own_gpu());
}

Courier::~Courier() {
  const std::scoped_lock lock(couriers().mutex);
  couriers().resting.emplace_back(stream_, std::move(last_));
}

void Courier::destroy_streams() {
  const std::scoped_lock lock(couriers().mutex);
  for (const auto& courier : couriers().resting) {
    worked(KEX_GPU(StreamDestroy)(stream_of(courier.first)));
  }
  couriers().resting.clear();
}

}  // namespace kex::detail::inline managed
#endif
