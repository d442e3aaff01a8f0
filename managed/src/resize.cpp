// Giving an array new extents.

#include <kex/error.hpp>

#include "claim.hpp"
#include "coherence.hpp"
#include "residence.hpp"

namespace kex::detail::inline managed {
namespace {

/// The new block of one side of an array that is being resized. Unless installed, it goes back.
struct Replacement {
  Array& array;
  Side side;
  const Box& whole;
  Block block{};
  Events pending{};

  ~Replacement() {
    if (!block) return;
    surrender(array, side, block, whole.volume() * array.element_size, std::move(pending));
  }

  void install(std::span<const Region> kept) {
    if (block) {
      const Copies own = copy_on(side);
      array.hazards.inherit(pending, own);
      const bool for_device = side == Side::device || array.unified;
      run_ordered(array, {.writes = own}, for_device, WorkStream{}, [&](const WorkStream& lane) {
        // Either block may still be attached to the stream that used it last.
        if (array.unified && block.segment) {
          attach(lane, block.data, false);
          attach(lane, array.copy(side).block.data, false);
        }
        for (const Region& part : kept) {
          if (!(part.current & own)) continue;
          enqueue(lane, plan_copy(part.box, array.element_size, {block.data, whole},
                                  array.endpoint(side)));
        }
      });
    }
    const Block old = std::exchange(array.copy(side).block, std::exchange(block, {}));
    if (old) surrender(array, side, old, array.bytes(), array.hazards.touching(copy_on(side)));
  }
};

void resize(const char* call, Array& array, const Box& whole, bool keep_contents, Held held) {
  std::vector<Region> kept;
  if (keep_contents) kept = array.validity.missing(whole, zeros);
  const auto holds_some = [&](Side side) {
    return std::ranges::any_of(kept,
                               [&](const Region& part) { return part.current & copy_on(side); });
  };
  std::array<Replacement, 2> sides{{{array, Side::host, whole}, {array, Side::device, whole}}};
  for (Replacement& fresh : sides) {
    if (!holds_some(fresh.side)) continue;
    fresh.block = obtain(call, array, fresh.side, whole.volume() * array.element_size, 0, held,
                         fresh.pending);
  }
  for (Replacement& fresh : sides) {
    if (array.home(fresh.side) == fresh.side) fresh.install(kept);
  }
  array.whole = whole;
  array.residence = {};
  array.validity = Validity(whole, zeros);
  for (const Region& part : kept) array.validity.assign(part.box, part.current);
}

}  // namespace

void resize_array(Window* window, const PerAxis& extents, bool keep_contents) {
  const char* call = keep_contents ? "kex::resize" : "kex::realloc";
  with_window(call, window, Claim::Kind::exclusive, [&](const Claim& claim, Held held) {
    Array& array = claim.array();
    if (window != &array || array.owner) {
      throw AccessError(
          std::string(call) + ": " + describe(array, claim.box) +
          (array.owner ? " is borrowed; let its handles go, resize its owner, and borrow that again"
                       : " is a slice; use a handle to the whole array"));
    }
    const Box whole = checked_box(call, array, extents);
    if (keep_contents && whole.hi == array.whole.hi) return;
    resize(call, array, whole, keep_contents, held);
  });
}

}  // namespace kex::detail::inline managed
