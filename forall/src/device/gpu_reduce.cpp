// Memory for reductions on CUDA and HIP. Reductions that may run at once have a block each.

#include <kex/detail/device/gpu_reduce.hpp>

#ifdef KEX_HAS_GPU_RUNTIME
#include <algorithm>
#include <mutex>
#include <vector>

#include <kex/detail/finalize.hpp>
#include <kex/detail/stream.hpp>

namespace kex::detail::gpu {

struct ReductionLoan::Block {
  explicit Block(int number) : device(number) {}
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  ~Block() {
    (void)KEX_GPU(Free)(memory.partials);
    (void)KEX_GPU(FreeHost)(memory.result);
  }

  void allocate(const Exec& exec) {
    constexpr std::size_t value_bytes = ReductionMemory::most_value_bytes;
    constexpr const char* what = "allocating memory for a reduction";
    const std::size_t bytes = divide_up(exec.concurrency(), reduction_block_size) * value_bytes;
    const DeviceScope scope(device);
    check(KEX_GPU(Malloc)(&memory.partials, bytes + sizeof(unsigned)), what);
    check(KEX_GPU(HostAlloc)(&memory.result, value_bytes, 0), what);
    memory.finished = reinterpret_cast<unsigned*>(static_cast<std::byte*>(memory.partials) + bytes);
    check(KEX_GPU(MemsetAsync)(memory.finished, 0, sizeof(unsigned), stream_of(exec)), what);
  }

  int device;
  ReductionMemory memory{};
  EventPtr busy;
};

namespace {

/// Past so many busy blocks, a reduction queues for the oldest.
constexpr std::size_t most_blocks = 32;

struct Spare {
  std::mutex mutex;
  std::vector<std::unique_ptr<ReductionLoan::Block>> blocks;
};

Spare& spare() {
  static Spare* const all = [] {
    at_finalize([] { spare().blocks.clear(); });
    return new Spare;
  }();
  return *all;
}

WorkStream describe(const Exec& exec) { return gpu_stream(stream_of(exec), device_of(exec)); }

}  // namespace

ReductionLoan::ReductionLoan(const Exec& exec) : exec_(exec) {
  const WorkStream stream = describe(exec);
  {
    const std::scoped_lock lock(spare().mutex);
    auto& blocks = spare().blocks;
    const auto found = std::ranges::find_if(blocks, [&](const auto& block) {
      return block->device == stream.gpu &&
             (!block->busy || block->busy->precedes(stream.id) || block->busy->done());
    });
    const auto chosen = found == blocks.end() && blocks.size() >= most_blocks
                            ? std::ranges::find(blocks, stream.gpu, &Block::device)
                            : found;
    if (chosen != blocks.end()) {
      if ((*chosen)->busy) stream.wait(*(*chosen)->busy);
      block_ = std::move(*chosen);
      blocks.erase(chosen);
      return;
    }
  }
  block_ = std::make_unique<Block>(stream.gpu);
  block_->allocate(exec);
}

ReductionLoan::~ReductionLoan() = default;

const ReductionMemory& ReductionLoan::memory() const { return block_->memory; }

void ReductionLoan::end(bool in_use) {
  block_->busy = in_use ? describe(exec_).record() : nullptr;
  const std::scoped_lock lock(spare().mutex);
  spare().blocks.push_back(std::move(block_));
}

}  // namespace kex::detail::gpu
#endif
