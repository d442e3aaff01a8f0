#pragma once

// Keeping a locked array's copies right. Nothing here allocates them.

#include "array.hpp"

namespace kex::detail::inline managed {

/// Enqueues one copy of an array's entries to `side`, and counts it. Needs no lock.
void send(const WorkStream& lane, const Array& array, const Box& box, Side side, Endpoint to,
          Endpoint from);

/// Starts making `box` current on `side`, and notes the work in the array's hazards. It goes on
/// `stream` if that is a device's and so is `side`.
void fetch(Array& array, const Box& box, Side side, const WorkStream& stream);

/// Starts bringing to the host whatever only the device holds.
void save_to_host(Array& array);

/// Says that `side` alone holds `box` now.
void mark_written(Array& array, const Box& box, Side side);

/// Settles and merges the regions if they have become too many.
void settle(Array& array, const WorkStream& stream);

/// Sends the pages of a unified array to the stream's side.
void steer_pages(Array& array, const Box& box, const WorkStream& stream);

/// On a simulated device, fills `box` of one copy with a value that shows.
void poison(Array& array, const Box& box, Side side);

/// Calls `enqueue_work(lane)`, for a stream `lane` that has been ordered after the hazards of
/// `touch`, and notes the work as one. With `for_device`, the lane is `stream` if that is a
/// device's and else one of Kex's own; without, it is the calling thread.
template <class Work>
void run_ordered(Array& array, Touch touch, bool for_device, const WorkStream& stream,
                 const Work& enqueue_work) {
  std::optional<Courier> courier;
  const WorkStream here;
  const WorkStream& lane = !for_device                   ? here
                           : stream.side == Side::device ? stream
                                                         : courier.emplace().stream();
  const Hazards::Ticket ticket = array.hazards.await(lane, touch);
  enqueue_work(lane);
  array.hazards.add(courier ? courier->record() : lane.record(), touch, ticket);
}

}  // namespace kex::detail::inline managed
