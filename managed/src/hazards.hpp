#pragma once

#include <cstdint>
#include <vector>

#include <kex/detail/stream.hpp>

#include "validity.hpp"

namespace kex::detail::inline managed {

using Events = std::vector<EventPtr>;

/// The copies that a piece of work reads and writes.
struct Touch {
  Copies reads = 0;
  Copies writes = 0;

  Copies all() const { return reads | writes; }
  bool conflicts(Touch other) const { return (writes & other.all()) || (reads & other.writes); }
  bool covers(Touch other) const { return !(other.writes & ~writes) && !(other.reads & ~all()); }
};

/// The work on one array that may still be running.
class Hazards {
 public:
  /// What a piece of work has been ordered after.
  struct Ticket {
    std::uint64_t time = 0;
    std::uint64_t stream = 0;
    Touch awaited;
  };

  /// Orders `stream` after the work that conflicts with `touch`. Waits that would block the host
  /// go to `blocking`, if that is given, to be made once the array is unlocked.
  Ticket await(const WorkStream& stream, Touch touch, Events* blocking = nullptr);

  /// Notes work that ends with `event`, and forgets the work that it stands for.
  void add(const EventPtr& event, Touch touch, const Ticket& ticket);

  /// Notes the work of a block's earlier owner.
  void inherit(const Events& events, Copies copy);

  Events touching(Copies copy) const;

  /// Whether all work is complete, or precedes whatever comes next on the stream with this id.
  bool settled(std::uint64_t stream = 0) const;

  std::size_t size() const { return pending_.size(); }
  void clear() { pending_.clear(); }

 private:
  struct Pending {
    EventPtr event;
    Touch touch;
    std::uint64_t time;
  };

  std::vector<Pending> pending_;
  std::uint64_t clock_ = 0;
};

}  // namespace kex::detail::inline managed
