// An array's beginning and end.

#include "array.hpp"

#include <kex/error.hpp>

#include "claim.hpp"
#include "coherence.hpp"
#include "registry.hpp"
#include "residence.hpp"

namespace kex::detail::inline managed {
namespace {

std::unique_ptr<Array> new_array(const char* call, ArraySpec spec) {
  auto array = std::make_unique<Array>();
  array->array = array.get();
  array->label = std::move(spec.label);
  array->element_size = spec.element_size;
  array->rank = spec.rank;
  for (int r = 0; r < spec.rank; ++r) {
    array->axes.at(r) = static_cast<unsigned char>(spec.row_major ? spec.rank - 1 - r : r);
  }
  array->whole = checked_box(call, *array, spec.extents);
  array->box.rank = array->whole.rank;
  array->box.hi.fill(Window::to_the_end);
  return array;
}

}  // namespace

Window* create_array(ArraySpec spec, ArrayOptions options) {
  auto array = new_array("kex::ManagedArray", std::move(spec));
  const bool one_copy = options.storage == Storage::unified;
  array->mirrored = !one_copy && has_two_sides();
  array->unified = array->shared = one_copy && own_gpu() >= 0;
  array->copy(Side::host).resource = std::move(array->unified ? options.device : options.host);
  if (array->mirrored) array->copy(Side::device).resource = std::move(options.device);
  array->validity = Validity(array->whole, zeros);
  registry().add("kex::ManagedArray", *array);
  return array.release();
}

Window* borrow_array(ArraySpec spec, Loan loan) {
  auto array = new_array("kex::borrow", std::move(spec));
  if (array->bytes() > 0 && !loan.host && !loan.device) {
    throw AccessError("kex::borrow: the View has no memory");
  }
  array->mirrored = loan.host != loan.device;
  array->shared = !array->mirrored && own_gpu() >= 0;
  Copies current = 0;
  const auto lend = [&](Side side, void* data, bool is_current) {
    if (data) array->copy(side) = {{static_cast<std::byte*>(data)}, nullptr, true};
    if (is_current) current |= copy_on(array->home(side));
  };
  lend(Side::host, loan.host, loan.host_current);
  lend(Side::device, loan.device, loan.device_current);
  array->validity = Validity(array->whole, current);
  array->owner = std::move(loan.owner);
  // The owner's earlier work on the memory left no event to follow.
  if (own_gpu() >= 0 && loan.device) fence_everything("kex::borrow");
  registry().add("kex::borrow", *array);
  return array.release();
}

void retire(Array& array) {
  // These go last, with no lock held: they run the application's destructors.
  std::shared_ptr<void> owner;
  std::array<Copy, 2> copies;

  const std::scoped_lock lock(array.mutex);
  if (array.retired.exchange(true)) return;
  // Only at finalize, when all work has been fenced, can an access still be open.
  for (const Claim* claim : std::exchange(array.claims, {})) {
    if (claim->mode != Mode::read) mark_written(array, claim->box, claim->side);
    claim->instance.reset();
  }
  for (const Side side : {Side::host, Side::device}) {
    if (array.copy(side).borrowed) fetch(array, array.whole, side, WorkStream{});
  }
  if (array.owner) array.hazards.await(WorkStream{}, {.writes = on_both});
  if (array.mirrored) free_copy(array, Side::device);
  free_copy(array, Side::host);
  registry().remove(array);
  array.hazards.clear();
  owner = std::move(array.owner);
  copies = std::exchange(array.copies, {});
}

}  // namespace kex::detail::inline managed
