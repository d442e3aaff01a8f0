#pragma once

// The compiled half of ManagedArray, as its templates see it.

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <source_location>
#include <span>
#include <string>

#include <kex/detail/operand.hpp>
#include <kex/detail/stream.hpp>
#include <kex/managed/memory.hpp>

// A macro, since device code needs the literal.
#define KEX_UNBOUND_MESSAGE                                                                       \
  "kex::ManagedArray: this handle is not bound, so it has no entries. Capture it by value in "    \
  "kex::forall (and list it, if you pass kex::uses), or take an access with read, read_write or " \
  "overwrite. The functor of kex::entrywise gets an output's entries only as an input.\n"

namespace kex::detail::inline managed {

using PerAxis = std::array<std::int64_t, max_rank>;

/// An array or a slice of one, with a count of its handles. Where a function takes a pointer, null
/// stands for an empty handle, which is an error.
struct Window;

struct ArraySpec {
  std::string label;
  int rank;
  PerAxis extents;
  std::int64_t element_size;
  bool row_major;
};

/// Memory that existing code owns.
struct Loan {
  void* host = nullptr;
  void* device = nullptr;  ///< equal to `host` if one allocation serves both sides
  bool host_current = false;
  bool device_current = false;
  std::shared_ptr<void> owner{};
};

/// One of Kokkos::subview's arguments.
struct Cut {
  enum Kind : unsigned char { index, range, all } kind;
  std::int64_t begin = 0;
  std::int64_t end = 0;
};

/// Where a window's entries are, in the order of the user's indices.
struct Placement {
  std::byte* data;
  PerAxis extents;
  PerAxis strides;
};

/// The address of data that is not there. It lies deep in the kernel's half of the address space,
/// so that even an unchecked use with a large index faults, and the fault can be recognised.
inline constexpr std::uintptr_t nowhere = 0xffffdead00000000;

/// What a call will do with one window.
struct Request {
  Window* window;
  Mode mode;
  std::source_location origin{};
};

/// Throws ShapeError unless the extents agree.
void require_same_extents(const char* call, const ArraySpec& first, const ArraySpec& second);

// These three return a window with one handle.
Window* create_array(ArraySpec spec, ArrayOptions options);
Window* borrow_array(ArraySpec spec, Loan loan);
Window* slice_window(Window* parent, std::span<const Cut> cuts);

void retain(Window& window) noexcept;
void release(Window& window) noexcept;

// Pure, so that a loop which might call them is still optimised.
[[gnu::pure]] std::int64_t extent_of(const Window& window, int r) noexcept;
[[gnu::pure]] std::int64_t stride_of(const Window& window, int r) noexcept;
std::string label_of(const Window* window);

void allocate_array(const WorkStream& stream, Window* window);
void prefetch_array(const WorkStream& stream, Window* window);
void evict_array(Window* window);
void resize_array(Window* window, const PerAxis& extents, bool keep_contents);

/// Ends the access when it goes.
struct OpenAccess;
struct CloseAccess {
  void operator()(OpenAccess* access) const noexcept;
};
using AccessPtr = std::unique_ptr<OpenAccess, CloseAccess>;

/// Opens all of the requests or none. `instance` keeps `stream` alive.
void open_accesses(const char* call, const WorkStream& stream,
                   const std::shared_ptr<void>& instance, std::span<const Request> requests,
                   std::span<AccessPtr> accesses);
const Placement& placement_of(const OpenAccess& access);

/// Throw AccessError if the access has ended.
void require_open(const char* call, const OpenAccess* access);
void wait_for_access(const OpenAccess* access);

}  // namespace kex::detail::inline managed
