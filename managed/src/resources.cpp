#include "resources.hpp"

#include "statistics.hpp"

namespace kex::detail::inline managed {

std::byte* Resources::allocate(const Purchase& purchase) {
  const std::scoped_lock lock(mutex_);
  count_allocation(purchase.space);
  try {
    return static_cast<std::byte*>(purchase.resource->allocate(purchase.bytes, block_alignment));
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

void Resources::deallocate(const Purchase& purchase, std::byte* data, Events pending) {
  Debt debt{purchase.resource, data, purchase.bytes, std::move(pending)};
  const std::scoped_lock lock(mutex_);
  if (repay(debt)) return;
  debts_.push_back(std::move(debt));
  ++count_;
}

void Resources::collect() {
  if (count_ == 0) return;
  const std::scoped_lock lock(mutex_);
  for (std::size_t misses = 0; misses < std::min<std::size_t>(debts_.size(), 2);) {
    if (!repay(debts_.front())) {
      debts_.push_back(std::move(debts_.front()));
      ++misses;
    }
    debts_.pop_front();
  }
  count_ = debts_.size();
}

void Resources::drain() {
  std::unique_lock lock(mutex_);
  Events pending;
  for (const Debt& debt : debts_) {
    pending.insert(pending.end(), debt.pending.begin(), debt.pending.end());
  }
  lock.unlock();
  for (const EventPtr& event : pending) event->wait();
  lock.lock();
  std::erase_if(debts_, repay);
  count_ = debts_.size();
}

bool Resources::repay(const Debt& debt) {
  if (!std::ranges::all_of(debt.pending, &Event::done)) return false;
  debt.resource->deallocate(debt.data, debt.bytes, block_alignment);
  return true;
}

Resources& resources() {
  static auto* const all = new Resources;
  return *all;
}

}  // namespace kex::detail::inline managed
