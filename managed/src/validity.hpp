#pragma once

#include <span>
#include <vector>

#include "box.hpp"

namespace kex::detail::inline managed {

/// A set of an array's copies, with `zeros` as a copy of its own that never-written entries have.
using Copies = unsigned;
inline constexpr Copies on_host = 1, on_device = 2, on_both = on_host | on_device, zeros = 4;

constexpr Copies copy_on(Side side) { return side == Side::host ? on_host : on_device; }
constexpr Side opposite(Side side) { return side == Side::host ? Side::device : Side::host; }

struct Region {
  Box box;
  Copies current;
};

/// Which copies hold each entry's current value: disjoint regions that cover the array.
class Validity {
 public:
  Validity() = default;
  Validity(const Box& whole, Copies current);

  std::span<const Region> regions() const { return regions_; }

  /// The parts of `box` in which none of `copies` is current.
  std::vector<Region> missing(const Box& box, Copies copies) const;

  void assign(const Box& box, Copies current);

  /// Makes `copy` stale everywhere.
  void drop(Copies copy);

  /// The set of copies that is current for the most entries.
  Copies dominant() const;

  /// Gives every entry outside the `kept` boxes the same copies.
  void flatten(const Box& whole, Copies current, std::span<const Box> kept);

 private:
  void insert(Region region);

  std::vector<Region> regions_;
};

}  // namespace kex::detail::inline managed
