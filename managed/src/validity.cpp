#include "validity.hpp"

#include <array>
#include <utility>

namespace kex::detail::inline managed {

Validity::Validity(const Box& whole, Copies current) {
  if (whole.volume() > 0) regions_.push_back({whole, current});
}

std::vector<Region> Validity::missing(const Box& box, Copies copies) const {
  std::vector<Region> parts;
  for (const Region& region : regions_) {
    if ((region.current & copies) == 0 && region.box.overlaps(box)) {
      parts.push_back({intersection(region.box, box), region.current});
    }
  }
  return parts;
}

void Validity::assign(const Box& box, Copies current) {
  const auto unchanged = [&](const Region& region) {
    return region.current == current || !region.box.overlaps(box);
  };
  if (std::ranges::all_of(regions_, unchanged)) return;

  std::vector<Region> remains;
  std::erase_if(regions_, [&](const Region& region) {
    if (!region.box.overlaps(box)) return false;
    if (box.contains(region.box)) return true;
    std::vector<Box> pieces{region.box};
    subtract(pieces, box);
    for (const Box& piece : pieces) remains.push_back({piece, region.current});
    return true;
  });
  for (const Region& region : remains) insert(region);
  insert({box, current});
}

void Validity::drop(Copies copy) {
  for (const Region& region : std::exchange(regions_, {})) {
    insert({region.box, region.current & ~copy});
  }
}

Copies Validity::dominant() const {
  std::array<std::int64_t, (on_both | zeros) + 1> entries{};
  for (const Region& region : regions_) entries[region.current] += region.box.volume();
  return static_cast<Copies>(std::ranges::max_element(entries) - entries.begin());
}

void Validity::flatten(const Box& whole, Copies current, std::span<const Box> kept) {
  Validity flat(whole, current);
  for (const Box& box : kept) {
    for (const Region& part : missing(box, 0)) flat.assign(part.box, part.current);
  }
  *this = std::move(flat);
}

void Validity::insert(Region region) {
  for (std::size_t i = 0; i < regions_.size();) {
    if (regions_[i].current == region.current && absorb(region.box, regions_[i].box)) {
      regions_[i] = regions_.back();
      regions_.pop_back();
      i = 0;
    } else {
      ++i;
    }
  }
  regions_.push_back(region);
}

}  // namespace kex::detail::inline managed
