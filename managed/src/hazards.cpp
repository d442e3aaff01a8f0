#include "hazards.hpp"

#include <algorithm>

namespace kex::detail::inline managed {
namespace {

// Readers do not wait for each other, so their events pile up. Past this many, one does.
constexpr std::size_t most_pending = 32;

}  // namespace

Hazards::Ticket Hazards::await(const WorkStream& stream, Touch touch, Events* blocking) {
  if (pending_.size() >= most_pending) {
    std::erase_if(pending_, [](const Pending& work) { return work.event->done(); });
    if (pending_.size() >= most_pending / 2 && stream.backend) touch.writes = on_both;
  }
  std::erase_if(pending_, [](const Pending& work) { return work.event->seen_done(); });
  for (const Pending& work : pending_) {
    if (!touch.conflicts(work.touch) || work.event->precedes(stream.id)) continue;
    if (!stream.backend && blocking) {
      blocking->push_back(work.event);
    } else if (!work.event->done()) {
      stream.wait(*work.event);
    }
  }
  return {clock_, stream.id, touch};
}

void Hazards::add(const EventPtr& event, Touch touch, const Ticket& ticket) {
  if (!event) return;
  // Work noted after the ticket was given may end later than `event`, even on the same stream.
  std::erase_if(pending_, [&](const Pending& work) {
    return work.time < ticket.time && touch.covers(work.touch) &&
           (work.event->precedes(ticket.stream) || ticket.awaited.conflicts(work.touch));
  });
  pending_.push_back({event, touch, clock_++});
}

void Hazards::inherit(const Events& events, Copies copy) {
  for (const EventPtr& event : events) add(event, {.writes = copy}, {});
}

Events Hazards::touching(Copies copy) const {
  Events events;
  for (const Pending& work : pending_) {
    if ((work.touch.all() & copy) && !work.event->seen_done() &&
        std::ranges::find(events, work.event) == events.end()) {
      events.push_back(work.event);
    }
  }
  return events;
}

bool Hazards::settled(std::uint64_t stream) const {
  return std::ranges::all_of(pending_, [&](const Pending& work) {
    return work.event->precedes(stream) || work.event->done();
  });
}

}  // namespace kex::detail::inline managed
