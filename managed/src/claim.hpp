#pragma once

// Taking arrays for a launch or an access, and letting them go.

#include <thread>
#include <utility>

#include "array.hpp"

namespace kex::detail::inline managed {

/// A request and what it was granted. It stays at its address while it is open.
struct Claim {
  enum class Kind : unsigned char {
    call,       ///< one of Kex's own, which others wait for
    access,     ///< the user's, which conflicting requests are refused for
    exclusive,  ///< conflicts with every other, but is never open itself
    bystander,  ///< conflicts with none
  };

  Claim(const char* call, const Request& request, Kind its_kind);

  Array& array() const { return *window->array; }
  bool will_end() const { return kind == Kind::call && thread != std::this_thread::get_id(); }

  Window* window;
  Mode mode;
  Kind kind;
  Side side = Side::host;
  const char* taken_by;
  std::source_location origin;
  std::thread::id thread = std::this_thread::get_id();
  Box box;
  Placement placement{};
  std::int64_t offset = 0;  ///< of the box in a copy, in bytes
  Hazards::Ticket ticket;
  /// Keeps an access's stream alive. Finalize takes it away: no instance may outlive Kokkos.
  mutable std::shared_ptr<void> instance;
};

using Claims = std::span<Claim* const>;

/// The arrays of some claims, locked, at a moment when no other claim is in their way.
class LockedArrays {
 public:
  /// Waits for other threads' calls, and throws AccessError for a conflicting access. Sets each
  /// claim's box and shape, then calls `check`.
  LockedArrays(const char* call, Claims claims, FunctionRef check);
  LockedArrays(const LockedArrays&) = delete;
  LockedArrays& operator=(const LockedArrays&) = delete;
  ~LockedArrays();

  Held arrays() const { return arrays_; }

 private:
  std::vector<Array*> arrays_;
};

/// Thrown with arrays locked, when the memory for them is in use by another thread's call.
struct Crowded {};

void back_off();

/// Marks work that holds claims, asks for more, and can start afresh. Were it to wait for room, two
/// threads could each wait for the other's, so Crowded is passed on to whoever holds the claims.
class Restartable {
 public:
  Restartable() : outer_(std::exchange(active_, true)) {}
  Restartable(const Restartable&) = delete;
  Restartable& operator=(const Restartable&) = delete;
  ~Restartable() { active_ = outer_; }

  static bool active() { return active_; }

 private:
  static inline thread_local bool active_ = false;
  bool outer_;
};

/// Calls `attempt` until it does not throw Crowded.
template <class Attempt>
void until_uncrowded(const Attempt& attempt) {
  for (;; back_off()) {
    try {
      return attempt();
    } catch (const Crowded&) {
      if (Restartable::active()) throw;
    }
  }
}

/// Calls `body(arrays)` under LockedArrays, and starts afresh if it throws Crowded.
template <class Body>
void with_locked(const char* call, Claims claims, FunctionRef check, const Body& body) {
  until_uncrowded([&] {
    const LockedArrays locked(call, claims, check);
    body(locked.arrays());
  });
}

inline constexpr auto no_check = [] {};

/// Calls `body(claim, held)` with the window's array locked.
template <class Body>
void with_window(const char* call, Window* window, Claim::Kind kind, const Body& body) {
  Claim claim(call, {window, Mode::read}, kind);
  Claim* const only = &claim;
  with_locked(call, {&only, 1}, no_check, [&](Held held) { body(claim, held); });
}

/// Throws AccessError if `stream` is on another GPU than the arrays.
void require_own_gpu(const char* call, const WorkStream& stream);

/// Makes the claims' entries ready, in the order of `stream`, and sets their placements. If it
/// throws, no claim is open and no entry has changed. `check` runs once the shapes are set.
/// `partial` says that an overwriting claim may leave entries out, which a simulation poisons.
void open_claims(const char* call, const WorkStream& stream, Claims claims, FunctionRef check,
                 bool partial);

enum class Outcome : unsigned char {
  done,
  failed,     ///< some entries may have been written, but not all
  abandoned,  ///< nothing ran
};

void close_claims(const WorkStream& stream, Claims claims, Outcome outcome) noexcept;

}  // namespace kex::detail::inline managed
