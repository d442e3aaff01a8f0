#pragma once

#include <kex/any_space.hpp>
#include <kex/detail/queue.hpp>

namespace kex {

/// Makes work enqueued on `consumer` from now on follow the work enqueued on `producer` so far.
/// Between two GPU instances the host does not stop. Otherwise it waits, for `producer` alone.
template <LaunchSpace Consumer, LaunchSpace Producer>
void wait_for(const Consumer& consumer, const Producer& producer) {
  using detail::with_place;
  detail::EventPtr event;
  with_place("kex::wait_for", producer, [&]<class Exec>(const detail::Place<Exec>& place) {
    if constexpr (detail::is_synchronous<Exec>) {
      place.exec.fence("kex::wait_for");  // another thread may be in a kernel on it
    } else {
      event = detail::Queue(place).record();
    }
  });
  if (!event) return;
  with_place("kex::wait_for", consumer,
             [&](const auto& place) { detail::Queue(place).wait(*event); });
}

}  // namespace kex
