#include <kex/detail/host/driver.hpp>

#include <algorithm>
#include <cstring>
#include <vector>

#include "staging.hpp"
#include "tiles.hpp"

namespace kex::detail {
namespace {

/// So many entries outgrow a core's own caches.
constexpr std::int64_t uncached_entries = 1 << 19;

/// Chooses the two dimensions that tiles span, and their size.
Tiles tiles_for(const Plan& plan, std::int64_t most_entries) {
  const auto streams = [](const Track& track) {
    return track.has_unit_step() || track.strides[0] == 0;
  };
  if (plan.rank == 1 && std::ranges::all_of(plan.tracks(), streams)) {
    return {plan, 0, 1, {most_entries, most_entries}};
  }
  // Small enough to stay in the first-level cache.
  most_entries = std::min<std::int64_t>(most_entries, 4096);
  if (plan.extents[0] < 8) {
    const auto* const extents = plan.extents.data();
    const auto* const longer =
        std::find_if(extents, extents + plan.rank, [](auto n) { return n >= 8; });
    if (longer != extents + plan.rank) {
      return {plan, static_cast<int>(longer - extents), 0, {most_entries, 256}};
    }
  }
  if (const int crossing = plan.crossing_dimension(); crossing > 0) {
    const std::int64_t rows = std::min<std::int64_t>(plan.extents[crossing], 64);
    return {plan, 0, crossing, {most_entries, std::max<std::int64_t>(most_entries / rows, 64)}};
  }
  return {plan, 0, 1, {most_entries, most_entries}};
}

/// Runs a kernel on one thread's tiles. The plan's arrays follow `offset` others of the kernel.
class TileRunner {
 public:
  TileRunner(const HostKernel& kernel, const Plan& plan, const Tiles& tiles, int shares,
             std::size_t offset = 0)
      : plan_(plan),
        offset_(offset),
        stager_(kernel, {sizes, offset + plan.tracks().size()},
                plan.size >= shares * uncached_entries) {
    std::size_t a = offset;
    for (const Track& track : plan.tracks()) {
      sizes[a] = track.element_size;
      cursors[a].step = track.strides[tiles.column_dimension];
      cursors[a++].pitch = track.strides[tiles.row_dimension];
    }
  }

  void run(const Indices& first, std::int64_t columns, std::int64_t rows) {
    std::size_t a = offset_;
    for (const Track& track : plan_.tracks()) cursors[a++].data = track.at(first, plan_.rank);
    stager_.run(cursors, columns, rows);
  }

  std::int64_t sizes[max_arrays];
  Cursor cursors[max_arrays];

 private:
  const Plan& plan_;
  std::size_t offset_;
  Stager stager_;
};

/// Combines rows of values of one type, entry by entry.
struct Combiner {
  const HostKernel& kernel;
  std::int64_t size;

  void add(std::byte* totals, std::byte* values, std::int64_t count) const {
    const Cursor cursors[] = {{totals, size, 0}, {totals, size, 0}, {values, size, 0}};
    kernel.contiguous(kernel.mapping, cursors, count, 1);
  }

  /// Leaves the combination of all `count` values in the first.
  void collapse(std::byte* values, std::int64_t count) const {
    for (; count > 1; count -= count / 2)
      add(values, values + (count - count / 2) * size, count / 2);
  }
};

/// Memory for a reduction's values: on the stack, unless they are very large.
class Scratch {
 public:
  static constexpr std::int64_t local_bytes = 4096;
  explicit Scratch(std::int64_t bytes)
      : heap_(bytes > local_bytes ? divide_up(bytes, sizeof(Line)) : 0) {}
  std::byte* data() { return (heap_.empty() ? local_ : heap_.data())->bytes; }

 private:
  struct alignas(64) Line {
    std::byte bytes[local_bytes];
  };
  Line local_[1];
  std::vector<Line> heap_;
};

}  // namespace

void run_on_host(const HostThreads& threads, const HostKernel& kernel, const Plan& plan) {
  const int wanted = threads.worth(*kernel.cost, plan.size);
  const Tiles tiles = tiles_for(plan, Tiles::fair_size(plan.size, wanted));
  const int shares = tiles.shares(wanted);
  const auto run_share = [&](int share) {
    TileRunner runner(kernel, plan, tiles, shares);
    tiles.for_each(share, shares,
                   [&](const Indices& first, std::int64_t columns, std::int64_t rows) {
                     runner.run(first, columns, rows);
                   });
  };
  threads.run(*kernel.cost, plan.size, shares, run_share);
}

/// Each tile is mapped into a buffer and added to a row of totals, which is collapsed at the end.
/// The cut depends on the plan and the number of threads alone, so the result is reproducible.
void reduce_on_host(const HostThreads& threads, const HostKernel& map, const HostKernel& combine,
                    const Plan& plan, std::int64_t size, void* result) {
  const std::int64_t row = std::max<std::int64_t>(Scratch::local_bytes / size, 1);
  const std::int64_t fair = std::max<std::int64_t>(divide_up(plan.size, threads.count()), 64);
  const Tiles tiles = tiles_for(plan, std::min(row, fair));
  const int shares = tiles.shares(threads.count());
  const Combiner combiner{combine, size};
  Scratch partials(shares * size);

  const auto run_share = [&](int share) {
    Scratch totals(row * size);
    Scratch values(row * size);
    std::int64_t filled = 0;
    TileRunner runner(map, plan, tiles, shares, 1);
    runner.sizes[0] = size;
    tiles.for_each(share, shares,
                   [&](const Indices& first, std::int64_t columns, std::int64_t rows) {
                     const std::int64_t count = columns * rows;
                     // A tile that is larger than those before it takes their place, and they are
                     // added to it.
                     const bool grows = count > filled;
                     if (grows) std::memcpy(values.data(), totals.data(), filled * size);
                     runner.cursors[0] = {(grows ? totals : values).data(), size, columns * size};
                     runner.run(first, columns, rows);
                     combiner.add(totals.data(), values.data(), std::min(count, filled));
                     filled = std::max(count, filled);
                   });
    combiner.collapse(totals.data(), filled);
    std::memcpy(partials.data() + share * size, totals.data(), size);
  };
  threads.run(*map.cost, plan.size, shares, run_share);
  combiner.collapse(partials.data(), shares);
  std::memcpy(result, partials.data(), size);
}

void loop_on_host(const HostThreads& threads, const void* body, IndexFunction* function,
                  LoopCost& cost, const Nest& nest, const Indices& begin) {
  std::int64_t size = 1;
  for (int d = 0; d < nest.rank; ++d) size *= nest.extents[d];
  const int wanted = threads.worth(cost, size);
  const std::int64_t most = Tiles::fair_size(size, wanted);
  const Tiles tiles(nest, 0, 1, {most, most});
  const int shares = tiles.shares(wanted);
  const auto run_share = [&](int share) {
    tiles.for_each(share, shares, [&](Indices first, std::int64_t columns, std::int64_t rows) {
      for (int d = 0; d < nest.rank; ++d) first[d] += begin[d];
      function(body, first.data(), columns, rows);
    });
  };
  threads.run(cost, size, shares, run_share);
}

}  // namespace kex::detail
