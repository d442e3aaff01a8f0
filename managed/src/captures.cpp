#include "captures.hpp"

#include "launch.hpp"

namespace kex::detail::inline managed {
namespace {

const Handle& handle_of(const Captured& captured) {
  return *static_cast<const Handle*>(captured.array);
}

const HandleKind& kind_of(const Captured& captured) {
  return *static_cast<const HandleKind*>(captured.kind);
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
    for (const Captured& each : handles) take_snapshot(each, launch.claims());
    launch_kernel();
  };
  launch.run(stream, stream, no_check, run, Outcome::failed);
}

}  // namespace

Request request_of(const Captured& captured) {
  return {handle_of(captured).window, kind_of(captured).mode};
}

void take_snapshot(const Captured& captured, Claims claims) {
  const Handle& handle = handle_of(captured);
  kind_of(captured).place(handle, place_among(*handle.window, claims));
  release(*std::exchange(handle.window, nullptr));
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
  for (const Captured& each : handles) launch.add(request_of(each));
  run_bound(launch, stream, handles, launch_kernel);
}

void bind_listed(const char* call, const WorkStream& stream, std::span<const Captured> handles,
                 std::span<const Request> listed, FunctionRef launch_kernel) {
  Launch launch(call, listed.size());
  for (const Request& request : listed) launch.add(request);
  run_bound(launch, stream, handles, launch_kernel);
}

}  // namespace kex::detail::inline managed
