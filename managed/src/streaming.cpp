// Entrywise calls that do not fit the device: uploads, kernels and downloads of successive chunks
// overlap, on three streams and three sets of buffers.

#include <kex/detail/overlap.hpp>
#include <kex/error.hpp>

#include "chunks.hpp"
#include "coherence.hpp"
#include "operands.hpp"
#include "statistics.hpp"

namespace kex::detail::inline managed {
namespace {

constexpr std::int64_t slots = 3;
// Smaller chunks lose to the cost of each copy, and larger ones to filling and draining the pipe.
constexpr std::int64_t best_chunk_bytes = 8 << 20;
constexpr auto alignment = static_cast<std::int64_t>(block_alignment);

/// Bytes of Kex's own, which take part in the budget and the pools as any array does.
class Scratch {
 public:
  Scratch(const char* call, std::int64_t bytes, const WorkStream& place, const WorkStream& stream)
      : window_(create_array({std::string(call) + "::buffer", 1, {bytes}, 1, false}, {}),
                [](Window* window) { release(*window); }),
        claim_(call, {window_.get(), Mode::overwrite}, Claim::Kind::call),
        stream_(stream) {
    open_claims(call, place, {&pointer_, 1}, no_check, false);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { close_claims(stream_, {&pointer_, 1}, Outcome::done); }

  Block block() const { return claim_.array().copy(claim_.side).block; }

 private:
  std::unique_ptr<Window, void (*)(Window*)> window_;
  Claim claim_;
  Claim* pointer_ = &claim_;
  const WorkStream& stream_;
};

/// Whether writing `output` in chunks may spoil `other`.
bool entangled(const Operand& output, const Operand& other) {
  if (&output == &other || output.mode == Mode::read) return false;
  return other.mode == Mode::read ? may_clobber(output, other) : overlap(output, other);
}

/// One claim's way to or from the device.
struct Channel {
  const Claim* claim;
  const Operand* operand;
  std::byte* host;
  Box host_box;
  std::byte* buffers = nullptr;
  std::int64_t slot_bytes = 0;  ///< 0 for a reduction's result, which stays in one place

  std::byte* buffer(std::int64_t chunk) const { return buffers + chunk % slots * slot_bytes; }

  /// In the array's own box.
  Box part(const Chunks& chunks, std::int64_t chunk) const {
    const Box own = chunks.part(chunk, *operand);
    Box box = claim->box;
    for (int r = 0; r < own.rank; ++r) {
      const int d = claim->window->axes[r];
      box.hi[d] = box.lo[d] + own.hi[r];
      box.lo[d] += own.lo[r];
    }
    return box;
  }
};

class Pipeline {
 public:
  Pipeline(const WorkStream& stream, const ManagedOperands& managed, Work& work)
      : stream_(stream), managed_(managed), work_(work), operands_(managed.operands()) {}

  /// Whatever has been enqueued, even before an error, is then part of the stream's work.
  ~Pipeline() {
    follow(stream_, up_.record());
    follow(stream_, down_.record());
  }

  /// Says whether the call can be cut up.
  bool prepare() {
    for (std::size_t i = 0; i < operands_.size(); ++i) {
      const Claim* claim = managed_.claim_of(i);
      const bool clobbered = std::ranges::any_of(
          operands_, [&](const Operand& output) { return entangled(output, operands_[i]); });
      if (clobbered && (!claim || claim->mode != Mode::read)) return false;
      if (!claim || channel_of(claim)) continue;
      Array& array = claim->array();
      const Block block = array.copy(Side::host).block;
      if (array.mirrored) pin(block);
      if (array.unified && block.segment) open_to_all_streams(array);
      channels_.push_back({claim, &operands_[i], block.data, array.whole});
      if (clobbered) set_aside(channels_.back());
    }
    return true;
  }

  void run(std::byte* buffers, std::int64_t entries) {
    for (Channel& channel : channels_) {
      const Operand& operand = *channel.operand;
      const std::int64_t bytes =
          (entries * operand.element_size + alignment - 1) / alignment * alignment;
      channel.buffers = std::exchange(buffers, buffers + slots * bytes);
      channel.slot_bytes = operand.rank == 0 && operand.mode != Mode::read ? 0 : bytes;
    }
    const auto size = [](const Channel& channel) { return channel.claim->box.volume(); };
    const Chunks chunks(operands_, *std::ranges::max_element(channels_, {}, size)->operand,
                        entries);
    follow(up_.stream(), stream_.record());
    // Uploads go ahead, since a reduction waits for each chunk.
    for (std::int64_t chunk = 0; chunk < chunks.count() + slots - 1; ++chunk) {
      if (chunk < chunks.count()) upload(chunks, chunk);
      if (chunk >= slots - 1) compute_and_download(chunks, chunk - (slots - 1));
    }
  }

 private:
  struct Slot {
    EventPtr uploaded, computed, downloaded;
  };

  static void follow(const WorkStream& stream, const EventPtr& event) {
    if (event) stream.wait(*event);
  }

  const Channel* channel_of(const Claim* claim) const {
    const auto found = std::ranges::find(channels_, claim, &Channel::claim);
    return found == channels_.end() ? nullptr : &*found;
  }

  void open_to_all_streams(Array& array) {
    const std::scoped_lock lock(array.mutex);
    attach(up_.stream(), array.copy(Side::host).block.data, false);
    up_.stream().fence();
    array.residence.attached = 0;
  }

  /// Copies an input that earlier chunks would overwrite.
  void set_aside(Channel& channel) {
    const Box& box = channel.claim->box;
    const std::int64_t size = channel.operand->element_size;
    const Block copy =
        aside_.emplace_back(work_.call(), box.volume() * size, WorkStream{}, stream_).block();
    run_on_host(plan_copy(box, size, {copy.data, box}, {channel.host, channel.host_box}));
    pin(copy);
    channel.host = copy.data;
    channel.host_box = box;
  }

  void upload(const Chunks& chunks, std::int64_t chunk) {
    Slot& slot = slots_[chunk % slots];
    follow(up_.stream(), slot.computed);
    for (const Channel& channel : channels_) {
      if (channel.claim->mode != Mode::read) continue;
      const Box box = channel.part(chunks, chunk);
      send(up_.stream(), channel.claim->array(), box, Side::device, {channel.buffer(chunk), box},
           {channel.host, channel.host_box});
    }
    slot.uploaded = up_.record();
  }

  Operand piece(const Chunks& chunks, std::int64_t chunk, std::size_t i) const {
    Operand operand = operands_[i];
    const Box own = chunks.part(chunk, operand);
    for (int r = 0; r < own.rank; ++r) operand.extents[r] = own.extent(r);
    if (const Channel* channel = channel_of(managed_.claim_of(i))) {
      const PerAxis strides = strides_of(channel->part(chunks, chunk));
      for (int r = 0; r < own.rank; ++r)
        operand.strides[r] = strides[channel->claim->window->axes[r]];
      operand.data = channel->buffer(chunk);
    } else if (operand.data) {
      operand.data += offset_of(own, operand.strides) * operand.element_size;
    }
    return operand;
  }

  void compute_and_download(const Chunks& chunks, std::int64_t chunk) {
    Slot& slot = slots_[chunk % slots];
    std::vector<Operand> pieces(operands_.size());
    for (std::size_t i = 0; i < pieces.size(); ++i) pieces[i] = piece(chunks, chunk, i);
    follow(stream_, slot.uploaded);
    follow(stream_, slot.downloaded);
    work_.run(pieces);
    slot.computed = stream_.record();

    follow(down_.stream(), slot.computed);
    for (const Channel& channel : channels_) {
      if (channel.claim->mode == Mode::read) continue;
      if (channel.slot_bytes == 0 && chunk + 1 < chunks.count()) continue;
      const Box box = channel.part(chunks, chunk);
      send(down_.stream(), channel.claim->array(), box, Side::host,
           {channel.host, channel.host_box}, {channel.buffer(chunk), box});
    }
    slot.downloaded = down_.record();
  }

  const WorkStream& stream_;
  const ManagedOperands& managed_;
  Work& work_;
  std::span<const Operand> operands_;
  std::vector<Channel> channels_;
  std::list<Scratch> aside_;
  Courier up_, down_;
  std::array<Slot, slots> slots_;
};

/// Thrown with the claims open, so that they close with nothing marked as written.
struct Indivisible {};

}  // namespace

bool stream_through(const WorkStream& stream, ManagedOperands& managed, Work& work,
                    std::size_t budget) {
  std::int64_t entry_bytes = 0, widest = 0;
  for (const Claim* claim : managed.claims()) {
    entry_bytes += claim->array().element_size;
    widest = std::max(widest, claim->array().element_size);
  }
  const std::int64_t padding = std::ssize(managed.claims()) * alignment;
  const auto slot_room = static_cast<std::int64_t>(budget / slots) - padding;
  std::int64_t entries =
      std::min((best_chunk_bytes + widest - 1) / widest, slot_room / entry_bytes);

  // The buffers come first, while the operands themselves can still be evicted for them.
  std::optional<Scratch> buffers;
  for (; entries > 0; entries /= 2) {
    // A multiple of this keeps every chunk of a contiguous array aligned.
    if (entries > 4096) entries -= entries % 4096;
    try {
      buffers.emplace(work.call(), slots * (entries * entry_bytes + padding), stream, stream);
      break;
    } catch (const OutOfMemory&) {
      continue;
    }
  }
  if (!buffers) return false;

  try {
    managed.run(WorkStream{}, stream, [&] {
      Pipeline pipeline(stream, managed, work);
      if (!pipeline.prepare()) throw Indivisible{};
      pipeline.run(buffers->block().data, entries);
    });
  } catch (const Indivisible&) {
    return false;
  }
  count_streamed_call();
  return true;
}

}  // namespace kex::detail::inline managed
