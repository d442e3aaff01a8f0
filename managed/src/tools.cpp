// What Kokkos Tools is told.

#include <Kokkos_Core.hpp>
#include <Kokkos_Profiling_ScopedRegion.hpp>

#include <kex/where.hpp>

#include "platform.hpp"

namespace kex::detail::inline managed {
namespace {

Kokkos::Tools::SpaceHandle handle_of(Space space) {
  if (space == Space::host) return Kokkos::Tools::make_space_handle(Kokkos::HostSpace::name());
  if (!has_device) return Kokkos::Tools::make_space_handle("SimulatedDevice");
  if (space == Space::device)
    return Kokkos::Tools::make_space_handle(Kokkos::DefaultExecutionSpace::memory_space::name());
  return Kokkos::Tools::make_space_handle(Kokkos::SharedSpace::name());
}

}  // namespace

void tell_tools_allocated(Space space, const std::string& label, const void* data,
                          std::size_t bytes) {
  if (!Kokkos::Tools::profileLibraryLoaded()) return;
  Kokkos::Tools::allocateData(handle_of(space), label, data, bytes);
}

void tell_tools_freed(Space space, const std::string& label, const void* data, std::size_t bytes) {
  if (!Kokkos::Tools::profileLibraryLoaded()) return;
  Kokkos::Tools::deallocateData(handle_of(space), label, data, bytes);
}

void tell_tools_copying(Space to, Space from, const std::string& label, const Transfer& transfer,
                        FunctionRef copy) {
  if (!Kokkos::Tools::profileLibraryLoaded()) return copy();
  Kokkos::Tools::beginDeepCopy(handle_of(to), label, transfer.to, handle_of(from), label,
                               transfer.from, transfer.bytes());
  copy();
  Kokkos::Tools::endDeepCopy();
}

void tell_tools_region(const std::string& label, FunctionRef work) {
  if (!Kokkos::Tools::profileLibraryLoaded()) return work();
  const Kokkos::Profiling::ScopedRegion region(label);
  work();
}

}  // namespace kex::detail::inline managed
