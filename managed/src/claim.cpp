#include "claim.hpp"

#include <chrono>
#include <random>

#include <kex/error.hpp>

#include "coherence.hpp"
#include "registry.hpp"
#include "residence.hpp"

namespace kex::detail::inline managed {
namespace {

bool conflict(const Claim& wanted, const Claim& open) {
  if (wanted.kind == Claim::Kind::bystander) return false;
  if (wanted.kind == Claim::Kind::exclusive) return true;
  return (wanted.mode != Mode::read || open.mode != Mode::read) && wanted.box.overlaps(open.box);
}

[[noreturn]] void refuse(const char* call, const Claim& wanted, const Claim& open) {
  const Array& array = wanted.array();
  std::string text =
      std::string(call) + ": " + describe(array, wanted.box) + " is in use: " + open.taken_by +
      (open.mode == Mode::read ? " is reading " : " is writing ") + describe(array, open.box);
  if (open.kind == Claim::Kind::call)
    throw AccessError(text + ", and this call is inside it; move it out of the functor");
  throw AccessError(text + " through the access taken at " + open.origin.file_name() + ':' +
                    std::to_string(open.origin.line()) + "; release that first");
}

void shape(const char* call, Claim& claim) {
  const Array& array = claim.array();
  require_alive(call, array);
  claim.box = box_of(*claim.window);
  if (!array.whole.contains(claim.box)) {
    throw ShapeError(std::string(call) + ": the slice " + describe(array, claim.box) +
                     " no longer fits the resized " + describe(array, array.whole) +
                     "; slice it again");
  }
  claim.offset = shape_window(*claim.window, claim.box, claim.placement);
}

/// An array that another thread's call has to finish with first, if any.
Array* find_obstacle(const char* call, Claims claims) {
  Array* obstacle = nullptr;
  for (const Claim* claim : claims) {
    for (const Claim* open : claim->array().claims) {
      if (!conflict(*claim, *open)) continue;
      if (!open->will_end()) refuse(call, *claim, *open);
      obstacle = &claim->array();
    }
  }
  return obstacle;
}

/// What a claim has to wait for.
Touch needs(const Claim& claim) {
  const Array& array = claim.array();
  const Copies own = copy_on(array.home(claim.side));
  // Not every GPU lets the host read unified pages that a kernel is reading.
  const bool alone = claim.mode != Mode::read || (array.shared && claim.side == Side::host);
  return alone ? Touch{.writes = own} : Touch{.reads = own};
}

/// What others have to wait for. A write holds up both sides, even one that needs no data from it.
Touch effect(const Claim& claim) {
  if (claim.mode != Mode::read) return {.writes = on_both};
  return {.reads = copy_on(claim.array().home(claim.side))};
}

void poison_overwritten(const Claim& claim, Claims claims) {
  if (claim.box.volume() == 0) return;
  std::vector<Box> unread{claim.box};
  for (const Claim* other : claims) {
    if (&other->array() == &claim.array() && other->mode != Mode::overwrite) {
      subtract(unread, other->box);
    }
  }
  for (const Box& box : unread) poison(claim.array(), box, claim.side);
}

}  // namespace

Claim::Claim(const char* call, const Request& request, Kind its_kind)
    : window(&require_window(call, request.window)),
      mode(request.mode),
      kind(its_kind),
      taken_by(call),
      origin(request.origin) {}

LockedArrays::LockedArrays(const char* call, Claims claims, FunctionRef check) {
  arrays_.reserve(claims.size());
  for (const Claim* claim : claims) arrays_.push_back(&claim->array());
  // One order for all threads, so that none waits for another in a circle.
  std::ranges::sort(arrays_);
  arrays_.erase(std::unique(arrays_.begin(), arrays_.end()), arrays_.end());
  for (;;) {
    for (Array* array : arrays_) array->mutex.lock();
    Array* obstacle = nullptr;
    try {
      for (Claim* claim : claims) shape(call, *claim);
      check();
      obstacle = find_obstacle(call, claims);
    } catch (...) {
      for (Array* array : arrays_) array->mutex.unlock();
      throw;
    }
    if (!obstacle) return;
    for (Array* array : arrays_) {
      if (array != obstacle) array->mutex.unlock();
    }
    std::unique_lock lock(obstacle->mutex, std::adopt_lock);
    obstacle->claim_ended.wait(lock);  // NOLINT(bugprone-spuriously-wake-up-functions): it loops
  }
}

LockedArrays::~LockedArrays() {
  for (Array* array : arrays_) array->mutex.unlock();
}

void back_off() {
  // For a random time, so that two threads that crowd each other get out of step.
  thread_local std::minstd_rand random(std::hash<std::thread::id>()(std::this_thread::get_id()));
  std::this_thread::sleep_for(std::chrono::microseconds(random() % 100));
}

void require_own_gpu(const char* call, const WorkStream& stream) {
  if (stream.gpu < 0 || stream.gpu == own_gpu()) return;
  throw AccessError(std::string(call) + ": the instance is on GPU " + std::to_string(stream.gpu) +
                    ", but managed arrays live on Kokkos's own, GPU " + std::to_string(own_gpu()));
}

void open_claims(const char* call, const WorkStream& stream, Claims claims, FunctionRef check,
                 bool partial) {
  require_own_gpu(call, stream);
  collect_blocks();
  Events blocking;
  with_locked(call, claims, check, [&](Held arrays) {
    allocate_copies(call, arrays, stream);
    for (Array* array : arrays) settle(*array, stream);
    for (Claim* claim : claims) {
      claim->side = stream.side;
      if (claim->array().unified) steer_pages(claim->array(), claim->box, stream);
      if (claim->mode != Mode::overwrite) fetch(claim->array(), claim->box, stream.side, stream);
    }
    for (Claim* claim : claims) {
      Array& array = claim->array();
      claim->ticket = array.hazards.await(stream, needs(*claim), &blocking);
      claim->placement.data = array.copy(stream.side).block.data + claim->offset;
    }
    for (const Claim* claim : claims) {
      claim->array().claims.push_back(claim);
      if (partial && claim->mode == Mode::overwrite && simulating()) {
        poison_overwritten(*claim, claims);
      }
    }
  });
  try {
    for (const EventPtr& event : blocking) event->wait();
  } catch (...) {
    close_claims(stream, claims, Outcome::abandoned);
    throw;
  }
}

void close_claims(const WorkStream& stream, Claims claims, Outcome outcome) noexcept {
  if (claims.empty()) return;
  const EventPtr event = stream.record();
  for (const Claim* claim : claims) {
    Array& array = claim->array();
    const std::scoped_lock lock(array.mutex);
    std::erase(array.claims, claim);
    array.hazards.add(event, effect(*claim), claim->ticket);
    const bool written = claim->mode == Mode::overwrite
                             ? outcome == Outcome::done
                             : claim->mode == Mode::read_write && outcome != Outcome::abandoned;
    if (written) {
      mark_written(array, claim->box, claim->side);
      if (array.mirrored) poison(array, claim->box, opposite(claim->side));
    }
    array.claim_ended.notify_all();
  }
}

}  // namespace kex::detail::inline managed
