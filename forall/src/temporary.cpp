// Copies of inputs that an output would overwrite before they are read.

#include <algorithm>
#include <new>
#include <numeric>

#include <kex/detail/device/kernel.hpp>
#include <kex/detail/gpu_runtime.hpp>
#include <kex/detail/host/kernel.hpp>
#include <kex/where.hpp>

#include "shapes.hpp"

namespace kex::detail {
namespace {

template <class Word>
using Copy = Mapping<op::Identity, List<ArrayAt<0, Word>>, List<ArrayAt<1, Word>>,
                     FromArray<ArrayAt<1, Word>>>;

/// Gives `array` dense strides in the order of its own, and returns its size in bytes.
std::size_t make_dense(Operand& array) {
  const auto before = array.strides;
  std::int64_t entries = 1;
  for (int r = 0; r < array.rank; ++r) {
    entries *= array.extents[r];
    array.strides[r] = 1;
    for (int other = 0; other < array.rank; ++other) {
      if (std::pair(before[other], other) < std::pair(before[r], r)) {
        array.strides[r] *= array.extents[other];
      }
    }
  }
  return static_cast<std::size_t>(entries * array.element_size);
}

/// `allocate(bytes)` gives null if there is no room, and `copy(mapping, plan)` launches.
template <class Allocate, class Launch>
Temporary copy_to_new_memory(Operand& input, const Allocate& allocate, const Launch& copy) {
  Operand dense = input;
  const std::size_t bytes = make_dense(dense);
  Temporary memory = allocate(bytes);
  if (!memory) {
    throw OutOfMemory(std::string(EntrywiseWork::name) + ": " + name_of(input) +
                      " overlaps an output, and there is no room for a copy of its " +
                      std::to_string(bytes) + " bytes");
  }
  dense.data = static_cast<std::byte*>(memory.get());
  const auto copy_as = [&]<class Word>(Word) {
    const auto address = reinterpret_cast<std::uintptr_t>(input.data);
    if ((address | static_cast<std::uintptr_t>(input.element_size)) % sizeof(Word) != 0)
      return false;
    copy(Copy<Word>{}, Plan(std::array{dense, input}, sizeof(Word)));
    return true;
  };
  (void)(copy_as(std::uint32_t{}) || copy_as(std::uint8_t{}));
  input = dense;
  return memory;
}

/// Other backends have no stream-ordered allocation, so their release waits.
template <class Exec>
Temporary allocate_on_device(const Exec& exec, std::size_t bytes) {
  using Space = typename Exec::memory_space;
  return {Kokkos::kokkos_malloc<Space>("kex::entrywise::temporary", bytes), [exec](void* memory) {
            exec.fence("kex::entrywise::release_temporary");
            Kokkos::kokkos_free<Space>(memory);
          }};
}

#ifdef KEX_HAS_GPU_RUNTIME
Temporary allocate_on_device(const gpu::Exec& exec, std::size_t bytes) {
  const gpu::Stream stream = gpu::stream_of(exec);
  const int device = gpu::device_of(exec);
  const gpu::DeviceScope scope(device);
  void* memory = nullptr;
  const gpu::Status status = KEX_GPU(MallocAsync)(&memory, bytes, stream);
  if (status == KEX_GPU(ErrorMemoryAllocation)) {
    (void)KEX_GPU(GetLastError)();
    return nullptr;
  }
  gpu::check(status, "allocating a temporary");
  return {memory, [stream](void* block) { (void)KEX_GPU(FreeAsync)(block, stream); }};
}
#endif

template <class Exec>
Temporary set_aside_on(const Exec& exec, std::string_view label, Operand& input) {
  if constexpr (runs_on_host<Exec>) {
    return set_aside(ThreadsOf<Exec>(exec, label), input);
  } else {
    return copy_to_new_memory(
        input, [&](std::size_t bytes) { return allocate_on_device(exec, bytes); },
        [&](const auto& copy, const Plan& plan) { run_on_device(exec, label, copy, plan); });
  }
}

}  // namespace

Temporary set_aside(const HostThreads& threads, Operand& input) {
  static constexpr std::align_val_t alignment{256};
  return copy_to_new_memory(
      input,
      [has_room = input.kind->host_has_room](std::size_t bytes) {
        // Asking takes longer than a small copy, which fits in the margin that the answer leaves.
        if (has_room != nullptr && bytes > 1 << 20 && !has_room(bytes)) return Temporary();
        return Temporary(::operator new(bytes, alignment, std::nothrow),
                         [](void* memory) { ::operator delete(memory, alignment); });
      },
      [&](const auto& copy, const Plan& plan) { run_on_host(threads, host_kernel(copy), plan); });
}

Temporary set_aside(const Kokkos::DefaultExecutionSpace& exec, std::string_view label,
                    Operand& input) {
  return set_aside_on(exec, label, input);
}

}  // namespace kex::detail
