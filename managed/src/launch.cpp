// Binding the arrays that a functor has captured.

#include "launch.hpp"

#include <kex/managed/detail/handle.hpp>
#include <kex/managed/detail/index_map.hpp>

namespace kex::detail::inline managed {
namespace {

const Handle& handle_of(const Captured& captured) {
  return *static_cast<const Handle*>(captured.array);
}

const HandleKind& kind_of(const Captured& captured) {
  return *static_cast<const HandleKind*>(captured.kind);
}

/// Turns a handle into a snapshot, whose copies touch no shared state.
void take_snapshot(const Captured& captured, const Placement& placement) {
  kind_of(captured).place(handle_of(captured), placement);
  release(*std::exchange(handle_of(captured).window, nullptr));
}

/// The entries of a window that lies within one of the claims, or else only its shape.
Placement place_among(const Window& window, Claims claims) {
  for (const Claim* claim : claims) {
    if (claim->window == &window) return claim->placement;
  }
  Array& array = *window.array;
  const std::scoped_lock lock(array.mutex);
  const Box box = box_of(window);
  Placement placement{};
  const std::int64_t offset = shape_window(window, box, placement);
  const auto within = std::ranges::find_if(claims, [&](const Claim* claim) {
    return &claim->array() == &array && claim->box.contains(box);
  });
  placement.data =
      within != claims.end()
          ? array.copy((*within)->side).block.data + offset
          : reinterpret_cast<std::byte*>(nowhere);  // NOLINT(performance-no-int-to-ptr)
  return placement;
}

void run_bound(Launch& launch, const WorkStream& stream, std::span<const Captured> handles,
               FunctionRef launch_kernel) {
  const auto run = [&] {
    for (const Captured& each : handles) {
      take_snapshot(each, place_among(*handle_of(each).window, launch.claims()));
    }
    launch_kernel();
  };
  launch.run(stream, stream, no_check, run, Outcome::failed);
}

}  // namespace

const Claim& Launch::add(const Request& request) {
  for (const Claim& claim : claims_) {
    if (claim.window == request.window && claim.mode == request.mode) return claim;
  }
  Claim& claim = claims_.emplace_back(call_, request, Claim::Kind::call);
  retain(*claim.window);
  pointers_.push_back(&claim);
  return claim;
}

void Launch::run(const WorkStream& place, const WorkStream& stream, FunctionRef check,
                 FunctionRef work, Outcome on_error) {
  open_claims(call_, place, pointers_, check, on_error == Outcome::failed);
  try {
    work();
  } catch (...) {
    close_claims(stream, pointers_, on_error);
    throw;
  }
  close_claims(stream, pointers_, Outcome::done);
}

void enlist(const Handle& handle, const HandleKind& kind) noexcept {
  std::vector<Captured>* handles = CaptureScope::current();
  if (!handles) return;
  if (handles->empty()) handles->reserve(16);
  handles->push_back({&handle, &kind});
}

void delist(const Handle& handle) noexcept {
  if (std::vector<Captured>* handles = CaptureScope::current()) {
    std::erase_if(*handles, [&](const Captured& captured) { return captured.array == &handle; });
  }
}

void bind_captured(const char* call, const WorkStream& stream, std::span<const Captured> handles,
                   FunctionRef launch_kernel) {
  Launch launch(call, handles.size());
  for (const Captured& each : handles) launch.add({handle_of(each).window, kind_of(each).mode});
  run_bound(launch, stream, handles, launch_kernel);
}

void bind_listed(const char* call, const WorkStream& stream, std::span<const Captured> handles,
                 std::span<const Request> listed, FunctionRef launch_kernel) {
  Launch launch(call, listed.size());
  for (const Request& request : listed) launch.add(request);
  run_bound(launch, stream, handles, launch_kernel);
}

}  // namespace kex::detail::inline managed
