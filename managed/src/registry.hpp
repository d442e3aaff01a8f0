#pragma once

#include "array.hpp"

namespace kex::detail::inline managed {

/// What concerns all arrays: finalize, borrowed addresses, and the device's budget. It is locked
/// after an array, never before one.
class Registry {
 public:
  /// Throws AccessError if the array borrows memory that another has borrowed.
  void add(const char* call, Array& array);
  void remove(Array& array);

  std::optional<std::size_t> budget();
  void set_budget(std::optional<std::size_t> bytes);

  /// Counts `bytes` of the device for `array`, unless the budget has no room for them.
  bool reserve(Array& array, std::size_t bytes);

  /// Undoes `reserve`, after the array has let the block go.
  void unreserve(Array& array, std::size_t bytes);

  std::size_t reserved();

  void note_use(Array& array) {
    array.last_use.store(clock_.fetch_add(1, std::memory_order_relaxed), std::memory_order_relaxed);
  }

  struct Victim {
    Array* array = nullptr;
    std::unique_lock<std::mutex> lock;
    bool worth_waiting = false;  ///< none now, but another thread is about to be done with one
  };

  /// The least recently used array on the device that is idle and not among `held`.
  Victim find_victim(Held held);

 private:
  static void finalize();

  std::mutex mutex_;
  std::once_flag hooked_;
  bool finalized_ = false;
  std::list<Array*> arrays_;
  std::map<const std::byte*, const Array*> loans_;
  std::optional<std::size_t> budget_;
  std::size_t reserved_ = 0;
  // Uses only stamp the array, and its place here is put right when a victim is sought.
  std::multimap<std::uint64_t, Array*> by_last_use_;
  std::atomic<std::uint64_t> clock_ = 1;
};

Registry& registry();

}  // namespace kex::detail::inline managed
