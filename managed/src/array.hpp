#pragma once

// The state behind a ManagedArray's handles.

#include <condition_variable>
#include <limits>
#include <list>
#include <map>
#include <optional>
#include <string>

#include "memory.hpp"

namespace kex::detail::inline managed {

struct Array;
struct Claim;

struct Window {
  /// In `box.hi`: up to the array's extent, whatever that is by then.
  static constexpr std::int64_t to_the_end = std::numeric_limits<std::int64_t>::max();

  std::atomic<long> handles = 1;
  Array* array = nullptr;  ///< a slice counts as one of its handles
  int rank = 0;
  std::array<unsigned char, max_rank> axes{};  ///< the box's dimension for each of the user's
  Box box;
};

/// One side's memory.
struct Copy {
  Block block;
  std::shared_ptr<std::pmr::memory_resource> resource;
  bool borrowed = false;
};

/// Where the pages of a unified array were last sent.
struct Residence {
  std::optional<Side> side;               ///< if all of them went there
  std::optional<std::uint64_t> attached;  ///< a stream's id, or 0 for all streams
};

/// Is also the window onto all of itself.
struct Array : Window {
  // These never change.
  std::int64_t element_size = 0;
  bool mirrored = false;  ///< if not, the host's copy serves both sides
  bool unified = false;   ///< and that one is Kex's own unified memory
  bool shared = false;    ///< and a GPU reaches it

  std::atomic<std::uint64_t> last_use = 0;  ///< on the device

  std::mutex mutex;  ///< guards everything below, but for `label` and the registry's entries
  std::atomic<bool> retired = false;
  Box whole;
  std::array<Copy, 2> copies;
  Validity validity;
  Hazards hazards;
  std::vector<const Claim*> claims;
  std::condition_variable claim_ended;
  Residence residence;
  std::shared_ptr<void> owner;  ///< of the borrowed copies

  std::string label;
  std::list<Array*>::iterator registered;
  std::optional<std::multimap<std::uint64_t, Array*>::iterator> evictable;

  /// The side whose copy does the work of `side`.
  Side home(Side side) const { return mirrored ? side : Side::host; }
  Copy& copy(Side side) { return copies[static_cast<std::size_t>(home(side))]; }
  Endpoint endpoint(Side side) { return {copy(side).block.data, whole}; }
  std::size_t bytes() const { return static_cast<std::size_t>(whole.volume() * element_size); }

  Purchase purchase(Side side, std::size_t size) {
    const Space own = home(side) == Side::host ? Space::host : Space::device;
    return {unified ? Space::unified : own, copy(side).resource, size, label};
  }
};

/// The arrays that this thread has locked.
using Held = std::span<Array* const>;

/// Throws AccessError for an empty handle.
Window& require_window(const char* call, Window* window);

/// Throws Error once Kokkos has been finalized.
void require_alive(const char* call, const Array& array);

/// The window's entries at the array's present size. The array is locked.
Box box_of(const Window& window);

/// Sets the extents and strides of `placement`, and returns the offset in bytes.
std::int64_t shape_window(const Window& window, const Box& box, Placement& placement);

/// The box of an array with the user's extents. Refuses negative and overflowing ones.
Box checked_box(const char* call, const Array& array, const PerAxis& extents);

/// For messages: "a"[0:5, 2:3], in the order of the user's indices.
std::string describe(const Array& array, const Box& box);

/// Makes borrowed memory current and gives up the rest. Afterwards the array cannot be used.
void retire(Array& array);

}  // namespace kex::detail::inline managed
