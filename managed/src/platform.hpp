#pragma once

// What the bookkeeping needs from Kokkos, the operating system and the GPU's runtime.

#include <cstddef>
#include <optional>
#include <string>

#include <kex/detail/function_ref.hpp>
#include <kex/detail/stream.hpp>

#include "transfer.hpp"

namespace kex::detail::inline managed {

enum class Space : unsigned char { host, device, unified };

// In host.cpp.

/// Whether KEX_SIMULATE_DEVICE is on, in a build without a device.
bool simulating();

void fence_everything(const char* why);

/// By memInfo, and true if that cannot tell.
bool host_has_room(std::size_t bytes);
/// Memory whose pages have been touched, so that it counts against the limits, or null.
std::byte* allocate_on_host(std::size_t bytes);
void free_on_host(std::byte* data, std::size_t bytes);
void run_on_host(const Transfer& transfer);

/// The space's size in bytes, or 0 if that is unknown.
std::size_t capacity_of(Space space);
/// What memInfo says about the space, for a message.
std::string report_on(Space space);

// In tools.cpp.

void tell_tools_allocated(Space space, const std::string& label, const void* data,
                          std::size_t bytes);
void tell_tools_freed(Space space, const std::string& label, const void* data, std::size_t bytes);
void tell_tools_copying(Space to, Space from, const std::string& label, const Transfer& transfer,
                        FunctionRef copy);

/// Calls `work` inside a region of this name.
void tell_tools_region(const std::string& label, FunctionRef work);

// In gpu.cpp, or in no_gpu.cpp, where host memory plays the device.

/// The number of the GPU that arrays live on, or -1.
int own_gpu();

inline bool has_two_sides() { return own_gpu() >= 0 || simulating(); }

/// Null if there is no room.
std::byte* allocate_on_device(Space space, std::size_t bytes);
void free_on_device(std::byte* data, std::size_t bytes);

/// Whether work on `side` can use this address.
bool reachable(Side side, const void* data);

/// Says whether it worked.
bool pin_pages(std::byte* data, std::size_t bytes);
void unpin_pages(std::byte* data);

void enqueue(const WorkStream& stream, const Transfer& transfer);

/// Ties a unified allocation to `stream` if it is `alone` with it, or else opens it to all.
void attach(const WorkStream& stream, std::byte* data, bool alone);
/// Starts moving the pages of a unified allocation.
void migrate(const WorkStream& stream, std::byte* data, std::size_t bytes, Side to);

/// Lends one of Kex's own streams, for device work that the caller gave no stream for. It is an
/// idle one, so that the work waits behind no other array's.
class Courier {
 public:
  Courier();
  Courier(const Courier&) = delete;
  Courier& operator=(const Courier&) = delete;
  ~Courier();

  const WorkStream& stream() const { return stream_; }

  /// An event after the work so far.
  EventPtr record() { return last_ = stream_.record(); }

  static void destroy_streams();

 private:
  WorkStream stream_;
  EventPtr last_;
};

}  // namespace kex::detail::inline managed
