#include "registry.hpp"

#include <kex/detail/finalize.hpp>
#include <kex/error.hpp>

#include "claim.hpp"
#include "unbound.hpp"

namespace kex::detail::inline managed {

Registry& registry() {
  // Never destroyed: a static handle may go last.
  static auto* const one = new Registry;
  return *one;
}

void Registry::add(const char* call, Array& array) {
  std::call_once(hooked_, [] {
    at_finalize(finalize);
    start_explaining_faults();
  });
  const std::scoped_lock lock(mutex_);
  if (finalized_) throw Error(std::string(call) + ": called during Kokkos::finalize");
  const auto lent = [&](const Copy& copy) { return copy.borrowed && array.bytes() > 0; };
  for (const Copy& copy : array.copies) {
    if (!lent(copy)) continue;
    auto before_end = loans_.lower_bound(copy.block.data + array.bytes());
    if (before_end == loans_.begin()) continue;
    const auto [begin, other] = *--before_end;
    if (begin + other->bytes() > copy.block.data) {
      throw AccessError(std::string(call) + ": the memory of \"" + array.label +
                        "\" is already borrowed, as \"" + other->label +
                        "\"; copy or slice that handle instead");
    }
  }
  for (const Copy& copy : array.copies) {
    if (lent(copy)) loans_.emplace(copy.block.data, &array);
  }
  array.registered = arrays_.insert(arrays_.end(), &array);
}

void Registry::remove(Array& array) {
  const std::scoped_lock lock(mutex_);
  for (const Copy& copy : array.copies) {
    if (copy.borrowed && array.bytes() > 0) loans_.erase(copy.block.data);
  }
  arrays_.erase(array.registered);
}

void Registry::finalize() {
  fence_everything("kex::ManagedArray::finalize");
  Registry& self = registry();
  std::unique_lock lock(self.mutex_);
  self.finalized_ = true;
  while (!self.arrays_.empty()) {
    Array& array = *self.arrays_.back();
    retain(array);
    lock.unlock();
    retire(array);
    release(array);
    lock.lock();
  }
  lock.unlock();
  release_cached_memory();
  Courier::destroy_streams();
  stop_explaining_faults();
}

std::optional<std::size_t> Registry::budget() {
  const std::scoped_lock lock(mutex_);
  return budget_;
}

void Registry::set_budget(std::optional<std::size_t> bytes) {
  const std::scoped_lock lock(mutex_);
  budget_ = bytes;
}

std::size_t Registry::reserved() {
  const std::scoped_lock lock(mutex_);
  return reserved_;
}

bool Registry::reserve(Array& array, std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  if (budget_ && reserved_ + bytes > *budget_) return false;
  reserved_ += bytes;
  note_use(array);
  if (!array.evictable) {
    array.evictable = by_last_use_.emplace_hint(by_last_use_.end(), array.last_use, &array);
  }
  return true;
}

void Registry::unreserve(Array& array, std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  reserved_ -= bytes;
  if (!array.copy(Side::device).block && array.evictable) {
    by_last_use_.erase(*array.evictable);
    array.evictable.reset();
  }
}

Registry::Victim Registry::find_victim(Held held) {
  const std::scoped_lock lock(mutex_);
  bool worth_waiting = false;
  for (auto it = by_last_use_.begin(); it != by_last_use_.end();) {
    Array& array = *it->second;
    if (const std::uint64_t last_use = array.last_use; last_use > it->first) {
      const std::uint64_t listed = it->first;
      auto node = by_last_use_.extract(it);
      node.key() = last_use;
      array.evictable = by_last_use_.insert(std::move(node));
      it = by_last_use_.lower_bound(listed);
      continue;
    }
    ++it;
    if (std::ranges::find(held, &array) != held.end()) continue;
    std::unique_lock array_lock(array.mutex, std::try_to_lock);
    if (array_lock && array.claims.empty()) return {&array, std::move(array_lock)};
    worth_waiting |= !array_lock || std::ranges::all_of(array.claims, &Claim::will_end);
  }
  return {.lock = {}, .worth_waiting = worth_waiting};
}

}  // namespace kex::detail::inline managed
