#include "residence.hpp"

#include <kex/bytes.hpp>
#include <kex/error.hpp>

#include "claim.hpp"
#include "coherence.hpp"
#include "registry.hpp"
#include "statistics.hpp"

namespace kex::detail::inline managed {
namespace {

constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

bool budgeted(Array& array, Side side) {
  return array.home(side) == Side::device && !array.copy(side).borrowed;
}

void evict(const char* call, Array& array) {
  if (!array.validity.missing(array.whole, on_host | zeros).empty()) {
    Array* const only = &array;
    allocate_copies(call, {&only, 1}, WorkStream{});
    save_to_host(array);
  }
  array.validity.drop(on_device);
  free_copy(array, Side::device);
  count_eviction();
}

/// Says whether it found an array to evict.
bool evict_another(const char* call, Held held) {
  const Registry::Victim victim = registry().find_victim(held);
  if (victim.worth_waiting) throw Crowded{};
  if (victim.array) evict(call, *victim.array);
  return victim.array != nullptr;
}

[[noreturn]] void exceed_budget(const char* call, const Purchase& purchase, std::size_t budget,
                                std::size_t in_use) {
  throw OutOfMemory(describe_need(call, purchase) + ", but the device budget is " +
                    format_bytes(budget) + " and arrays in use take " + format_bytes(in_use) +
                    " of it.\n" + report_on(Space::device));
}

/// Refuses arrays that exceed the budget together, before anything is evicted for their sake.
void check_budget(const char* call, Held arrays) {
  const std::optional<std::size_t> budget = registry().budget();
  if (!budget) return;
  std::size_t needed = 0;
  for (Array* array : arrays) {
    if (budgeted(*array, Side::device) && array->copy(Side::device).block) needed += array->bytes();
  }
  for (Array* array : arrays) {
    if (!budgeted(*array, Side::device) || array->copy(Side::device).block) continue;
    if (needed + array->bytes() > *budget) {
      exceed_budget(call, array->purchase(Side::device, array->bytes()), *budget, needed);
    }
    needed += array->bytes();
  }
}

}  // namespace

Block obtain(const char* call, Array& array, Side side, std::size_t bytes, std::uint64_t stream,
             Held held, Events& pending) {
  const Purchase purchase = array.purchase(side, bytes);
  if (!budgeted(array, side)) return take_block(call, purchase, stream, unlimited, pending);
  for (;;) {
    const std::optional<std::size_t> budget = registry().budget();
    if (!registry().reserve(array, bytes)) {
      if (!budget || (bytes <= *budget && evict_another(call, held))) continue;
      // Another thread may have made room in the meantime.
      const std::size_t in_use = registry().reserved();
      if (in_use + bytes > *budget) exceed_budget(call, purchase, *budget, in_use);
      continue;
    }
    try {
      return take_block(call, purchase, stream, budget.value_or(unlimited), pending);
    } catch (const OutOfMemory&) {
      registry().unreserve(array, bytes);
      if (!budget || !evict_another(call, held)) throw;
    } catch (...) {
      registry().unreserve(array, bytes);
      throw;
    }
  }
}

void surrender(Array& array, Side side, Block block, std::size_t bytes, Events pending) {
  give_block(array.purchase(side, bytes), block, std::move(pending));
  if (budgeted(array, side)) registry().unreserve(array, bytes);
}

void allocate_copies(const char* call, Held arrays, const WorkStream& stream) {
  const Side side = stream.side;
  const auto lacks = [&](Array* array) { return !array->copy(side).block && array->bytes() > 0; };
  if (side == Side::device && std::ranges::any_of(arrays, lacks)) check_budget(call, arrays);
  for (Array* array : arrays) {
    if (side == Side::device) registry().note_use(*array);
    if (!lacks(array)) continue;
    Events pending;
    array->copy(side).block =
        obtain(call, *array, side, array->bytes(), stream.id, arrays, pending);
    array->hazards.inherit(pending, copy_on(array->home(side)));
    poison(*array, array->whole, side);
  }
}

void free_copy(Array& array, Side side) {
  Copy& copy = array.copy(side);
  if (!copy.block || copy.borrowed) return;
  surrender(array, side, std::exchange(copy.block, {}), array.bytes(),
            array.hazards.touching(copy_on(side)));
}

void allocate_array(const WorkStream& stream, Window* window) {
  constexpr const char* call = "kex::ManagedArray::allocate";
  require_own_gpu(call, stream);
  with_window(call, window, Claim::Kind::bystander, [&](const Claim& claim, Held held) {
    allocate_copies(call, held, stream);
    // With both copies there, a transfer is coming, and pinning takes longer than it does.
    Array& array = claim.array();
    if (array.mirrored && array.copy(Side::device).block) pin(array.copy(Side::host).block);
  });
}

void prefetch_array(const WorkStream& stream, Window* window) {
  constexpr const char* call = "kex::ManagedArray::prefetch";
  require_own_gpu(call, stream);
  with_window(call, window, Claim::Kind::call, [&](const Claim& claim, Held held) {
    allocate_copies(call, held, stream);
    settle(claim.array(), stream);
    if (claim.array().unified) steer_pages(claim.array(), claim.box, stream);
    fetch(claim.array(), claim.box, stream.side, stream);
  });
}

void evict_array(Window* window) {
  constexpr const char* call = "kex::ManagedArray::evict";
  with_window(call, window, Claim::Kind::exclusive, [&](const Claim& claim, Held) {
    Array& array = claim.array();
    if (budgeted(array, Side::device) && array.copy(Side::device).block) evict(call, array);
  });
}

}  // namespace kex::detail::inline managed

void kex::set_device_budget(std::optional<std::size_t> bytes) {
  using namespace detail;
  registry().set_budget(bytes);
  if (!bytes) return;
  with_locked("kex::set_device_budget", {}, no_check, [&](Held) {
    while (registry().reserved() > *bytes && evict_another("kex::set_device_budget", {})) {
    }
  });
  trim_device_pool(*bytes);
}
