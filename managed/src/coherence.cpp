#include "coherence.hpp"

#include "claim.hpp"
#include "statistics.hpp"

namespace kex::detail::inline managed {
namespace {

// Every operation looks at every region, so this bounds its cost. Each open claim earns more,
// since settling cannot merge its entries with others.
constexpr std::size_t most_regions = 256;
constexpr std::size_t regions_per_claim = 8;

Space space_of(Side side) { return side == Side::host ? Space::host : Space::device; }

void fill_zeros(Array& array, std::span<const Region> parts, Side side, const WorkStream& stream) {
  const bool for_device = side == Side::device;
  run_ordered(array, {.writes = copy_on(array.home(side))}, for_device, stream,
              [&](const WorkStream& lane) {
                for (const Region& part : parts) {
                  enqueue(lane, plan_fill(part.box, array.element_size, array.endpoint(side), 0));
                }
              });
}

void copy_over(Array& array, std::span<const Region> parts, Side to, const WorkStream& stream) {
  const Side from = opposite(to);
  pin(array.copy(Side::host).block);
  const Touch touch{.reads = copy_on(from), .writes = copy_on(to)};
  const WorkStream offered = to == Side::device ? stream : WorkStream{};
  run_ordered(array, touch, true, offered, [&](const WorkStream& lane) {
    for (const Region& part : parts) {
      send(lane, array, part.box, to, array.endpoint(to), array.endpoint(from));
    }
  });
}

void bring(Array& array, std::vector<Region> parts, Side side, const WorkStream& stream) {
  if (parts.empty()) return;
  const auto unwritten = std::partition(parts.begin(), parts.end(),
                                        [](const Region& part) { return !(part.current & zeros); });
  if (unwritten != parts.begin()) copy_over(array, {parts.begin(), unwritten}, side, stream);
  if (unwritten != parts.end()) fill_zeros(array, {unwritten, parts.end()}, side, stream);
  for (const Region& part : parts) {
    array.validity.assign(part.box, part.current | copy_on(array.home(side)));
  }
}

}  // namespace

void send(const WorkStream& lane, const Array& array, const Box& box, Side side, Endpoint to,
          Endpoint from) {
  if (box.volume() == 0) return;
  const Transfer transfer = plan_copy(box, array.element_size, to, from);
  tell_tools_copying(space_of(side), space_of(opposite(side)), array.label, transfer,
                     [&] { enqueue(lane, transfer); });
  count_transfer(side, transfer.bytes());
}

void fetch(Array& array, const Box& box, Side side, const WorkStream& stream) {
  bring(array, array.validity.missing(box, copy_on(array.home(side))), side, stream);
}

void save_to_host(Array& array) {
  bring(array, array.validity.missing(array.whole, on_host | zeros), Side::host, WorkStream{});
}

void mark_written(Array& array, const Box& box, Side side) {
  array.validity.assign(box, copy_on(array.home(side)));
}

void settle(Array& array, const WorkStream& stream) {
  if (array.validity.regions().size() <= most_regions + regions_per_claim * array.claims.size()) {
    return;
  }
  // Most entries stay as they are, and the others join them.
  Copies target = array.validity.dominant() & on_both;
  if (target == 0) target = copy_on(array.home(stream.side));
  std::vector<Box> claimed, unclaimed{array.whole};
  for (const Claim* claim : array.claims) subtract(unclaimed, claimed.emplace_back(claim->box));
  for (const Side side : {Side::host, Side::device}) {
    if (!(target & copy_on(side))) continue;
    for (const Box& box : unclaimed) fetch(array, box, side, stream);
  }
  array.validity.flatten(array.whole, target, claimed);
}

void steer_pages(Array& array, const Box& box, const WorkStream& stream) {
  const std::int64_t entries = box.volume();
  if (entries == 0) return;
  Residence& residence = array.residence;
  const Copy& copy = array.copy(stream.side);
  // An application's resource may put other data in the same allocation.
  bool reattach = stream.gpu >= 0 && copy.block.segment && residence.attached != stream.id;
  const bool alone =
      reattach && stream.id != 0 && array.claims.empty() && array.hazards.settled(stream.id);
  reattach = reattach && (alone || residence.attached != 0);

  const PerAxis strides = strides_of(array.whole);
  std::int64_t span = 1;
  for (int d = 0; d < box.rank; ++d) span += (box.extent(d) - 1) * strides[d];
  // Scattered entries are better off faulting in.
  const bool move = residence.side != stream.side && 2 * entries >= span;

  if (reattach || move) {
    // Readers on other streams go on, unless the pages change hands or leave for the host.
    const Touch touch{.reads = on_host, .writes = reattach || stream.gpu < 0 ? on_host : 0};
    run_ordered(array, touch, true, stream, [&](const WorkStream& lane) {
      if (reattach) attach(lane, copy.block.data, alone);
      if (!move) return;
      migrate(lane, copy.block.data + offset_of(box, strides) * array.element_size,
              span * array.element_size, stream.side);
    });
  }
  if (reattach) residence.attached = alone ? stream.id : 0;
  if (residence.side != stream.side) {
    residence.side = entries == array.whole.volume() ? std::optional(stream.side) : std::nullopt;
  }
}

void poison(Array& array, const Box& box, Side side) {
  // It never waits, so it hides no missing wait.
  if (!simulating() || !array.copy(side).block || !array.hazards.settled()) return;
  // All bits set: NaN in every floating type, and -1.
  run_on_host(plan_fill(box, array.element_size, array.endpoint(side), 0xff));
}

}  // namespace kex::detail::inline managed
