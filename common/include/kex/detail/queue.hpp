#pragma once

#include <kex/where.hpp>

namespace kex::detail {

/// A Place without its type, for compiled code. It refers to the Place and must not outlive it.
class Queue {
 public:
  template <class Exec>
  explicit Queue(const Place<Exec>& place) : side_(place.side) {}

  Side side() const { return side_; }

 private:
  Side side_;
};

}  // namespace kex::detail
